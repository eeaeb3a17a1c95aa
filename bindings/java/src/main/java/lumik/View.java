package lumik;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.util.Arrays;

/**
 * An array or a direct buffer, seen as an image. Nothing is copied.
 *
 * <p>A shape has one to five axes, slowest first: (..., z, y, x). Pixels lie row after row, from
 * the start of an array or the position of a buffer. With no shape, they form one row. Bytes and
 * shorts are unsigned, as in ImageJ, unless {@link #as} says otherwise.
 */
public final class View {
    static final int MAX_RANK = 5;

    final Object store;
    final long offset; // like the strides, in bytes
    final int[] shape;
    final long[] strides;
    private final PixelType type;

    private View(Object store, PixelType type, long offset, int[] shape, long[] strides) {
        this.store = store;
        this.type = type;
        this.offset = offset;
        this.shape = shape;
        this.strides = strides;
    }

    public static View of(byte[] pixels, int... shape) {
        return compact(pixels, PixelType.U8, 0, pixels.length, shape);
    }

    public static View of(short[] pixels, int... shape) {
        return compact(pixels, PixelType.U16, 0, pixels.length, shape);
    }

    /** Signed numbers. For colours, see {@link #ofRgb}. */
    public static View of(int[] pixels, int... shape) {
        return compact(pixels, PixelType.I32, 0, pixels.length, shape);
    }

    public static View of(float[] pixels, int... shape) {
        return compact(pixels, PixelType.F32, 0, pixels.length, shape);
    }

    public static View of(double[] pixels, int... shape) {
        return compact(pixels, PixelType.F64, 0, pixels.length, shape);
    }

    /** Pixels wider than a byte need a buffer with {@link ByteOrder#nativeOrder}. */
    public static View of(ByteBuffer pixels, PixelType type, int... shape) {
        checkBuffer(pixels, type.bytes() == 1 ? ByteOrder.nativeOrder() : pixels.order());
        return compact(pixels, type, pixels.position(), pixels.remaining() / type.bytes(), shape);
    }

    public static View of(ShortBuffer pixels, int... shape) {
        checkBuffer(pixels, pixels.order());
        return compact(pixels, PixelType.U16, 2L * pixels.position(), pixels.remaining(), shape);
    }

    public static View of(FloatBuffer pixels, int... shape) {
        checkBuffer(pixels, pixels.order());
        return compact(pixels, PixelType.F32, 4L * pixels.position(), pixels.remaining(), shape);
    }

    /** Pixels 0xAARRGGBB as U8, with a new first axis for red, green and blue. */
    public static View ofRgb(int[] pixels, int... shape) {
        View packed = of(pixels, shape);
        int rank = packed.shape.length;
        checkRank(rank + 1);
        boolean blueFirst = ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN;
        View view = new View(pixels, PixelType.U8, blueFirst ? 2 : 1, new int[rank + 1],
                             new long[rank + 1]);
        view.shape[0] = 3;
        view.strides[0] = blueFirst ? -1 : 1;
        System.arraycopy(packed.shape, 0, view.shape, 1, rank);
        System.arraycopy(packed.strides, 0, view.strides, 1, rank);
        return view;
    }

    /** The same bits as another type of the same size, such as I16 for signed shorts. */
    public View as(PixelType other) {
        if (other.bytes() != type.bytes())
            throw new IllegalArgumentException(type + " pixels cannot be seen as " + other);
        return new View(store, other, offset, shape, strides);
    }

    /** What lies at one index of the first axis, such as a plane of a stack. */
    public View slice(int index) {
        checkRank(shape.length - 1);
        return new View(store, type, range(0, index, 1).offset,
                        Arrays.copyOfRange(shape, 1, shape.length),
                        Arrays.copyOfRange(strides, 1, shape.length));
    }

    /** A part of one axis. */
    public View range(int axis, int first, int count) {
        if (axis < 0 || axis >= shape.length || first < 0 || count < 0 ||
            count > shape[axis] - first)
            throw new IndexOutOfBoundsException("the shape " + Arrays.toString(shape) + " has no " +
                                                count + " from " + first + " on axis " + axis);
        int[] smaller = shape.clone();
        smaller[axis] = count;
        return new View(store, type, offset + first * strides[axis], smaller, strides);
    }

    /** A rectangle of the last two axes. */
    public View crop(int top, int left, int rows, int columns) {
        return range(shape.length - 2, top, rows).range(shape.length - 1, left, columns);
    }

    public PixelType type() {
        return type;
    }

    public int[] shape() {
        return shape.clone();
    }

    @Override
    public String toString() {
        return type + " " + Arrays.toString(shape);
    }

    boolean isReadOnly() {
        return store instanceof Buffer && ((Buffer)store).isReadOnly();
    }

    /** A copy of some numbers, as a list. */
    static View ofNumbers(double... numbers) {
        return of(numbers.clone());
    }

    /** A view of which the library reads only the type and the shape. */
    static View like(PixelType type, int[] shape) {
        checkRank(shape.length);
        return compact(new byte[0], type, 0, Long.MAX_VALUE / Long.BYTES, shape);
    }

    /** {@code room} counts the pixels from {@code offset} on. */
    static View compact(Object store, PixelType type, long offset, long room, int[] given) {
        int[] shape = given.length == 0 ? new int[] {(int)room} : given.clone();
        checkRank(shape.length);
        long[] strides = new long[shape.length];
        double pixels = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            if (shape[axis] < 0)
                throw new IllegalArgumentException("the shape " + Arrays.toString(shape) +
                                                   " has a negative length");
            strides[axis] = (long)(pixels * type.bytes());
            pixels *= shape[axis];
        }
        if (pixels > room)
            throw new IllegalArgumentException("the shape " + Arrays.toString(shape) +
                                               " needs more than the " + room +
                                               " pixels that there are");
        return new View(store, type, offset, shape, strides);
    }

    private static void checkRank(int rank) {
        if (rank < 1 || rank > MAX_RANK)
            throw new IllegalArgumentException("a view has 1 to " + MAX_RANK + " axes, not " +
                                               rank);
    }

    private static void checkBuffer(Buffer buffer, ByteOrder order) {
        if (!buffer.isDirect())
            throw new IllegalArgumentException("the buffer is not direct; pass its array instead");
        if (order != ByteOrder.nativeOrder())
            throw new IllegalArgumentException("the buffer is " + order +
                                               ", but must have ByteOrder.nativeOrder()");
    }
}
