"""For a class: handouts, the marking of answers, and the mark book."""
