package lumik;

/** What lies beyond the edge of the row {@code a b c d}. */
public enum Border {
    /** {@code a a | a b c d | d d} */
    NEAREST,
    /** {@code b a | a b c d | d c} */
    REFLECT,
    /** {@code c b | a b c d | c b} */
    MIRROR,
    /** {@code c d | a b c d | a b} */
    WRAP,
    /** {@code k k | a b c d | k k} */
    CONSTANT,
    /** For morphology only: pixels outside take no part. */
    IGNORE
}
