package lumik;

/** Reads the fields of a C struct, one after the other. */
final class Results {
    private final long[] words;
    private int next;

    Results(long[] words, int first) {
        this.words = words;
        next = first;
    }

    long integer() {
        return words[next++];
    }

    double real() {
        return Double.longBitsToDouble(integer());
    }
}
