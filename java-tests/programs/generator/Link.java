/** One hand-off as source code. In the two statements, $ stands for the object that the expression makes. */
record Link(String make, String give, String take) {
}
