package lumik;

/** Unsigned integers, signed integers and floats, by their bits. */
public enum PixelType {
    U8(1),
    I8(1),
    U16(2),
    I16(2),
    U32(4),
    I32(4),
    F32(4),
    F64(8);

    private final int bytes;

    PixelType(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }
}
