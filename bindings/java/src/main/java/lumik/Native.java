package lumik;

import java.io.IOException;
import java.nio.Buffer;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.CancellationException;

/** The functions in bindings/java/jni. They work once {@link Library#require} has returned. */
final class Native {
    static final int DEVICE = 0, THREADS = 1, GPU = 2, GPU_MEMORY = 3, LAST_DEVICE = 4,
                     GPU_COUNT = 5;

    private static final int ARGUMENT = 1, TYPE = 2, MEMORY = 3, DEVICE_FAILED = 4, CANCELLED = 5;

    private Native() {}

    static native long[] createContext();
    static native void destroy(long object, long function);
    static native void set(long context, int what, long value);
    static native long get(long context, int what);
    static native byte[] deviceReason(long context);
    static native double progress(long context);
    static native double seconds(long context);
    static native void cancel(long context);
    static native byte[] version();
    static native byte[] ellipsoid(long context, double[] radii);
    static native void call(long context, Object[] arrays, Buffer[] buffers, int count);

    static native long[] openTable(byte[] path, char decimalMark) throws IOException;
    static native byte[] columnName(long table, int column);
    static native int selectColumn(long table, int column);
    static native double[] readRows(long table, long context) throws IOException;
    static native double shareRead(long table);
    static native byte[] tableNotice(long table);
    static native double cameraPixel(long table);
    static native byte[] recognise(byte[] names, int count, int[] found);

    static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** Called from C with a lumik_status, or with -1 for a file. */
    private static void fail(int status, byte[] message) throws IOException {
        switch (status) {
        case ARGUMENT:
        case TYPE:
            throw new IllegalArgumentException(text(message));
        case MEMORY:
            throw new OutOfMemoryError(text(message));
        case DEVICE_FAILED:
            throw new DeviceException(text(message));
        case CANCELLED:
            throw new CancellationException(text(message));
        default:
            throw new IOException(text(message));
        }
    }
}
