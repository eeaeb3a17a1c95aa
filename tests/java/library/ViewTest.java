package library;

import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ShortBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import lumik.Filter;
import lumik.Footprint;
import lumik.PixelType;
import lumik.View;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ViewTest extends WithContext {
    private static ByteBuffer direct(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
    }

    private void assertHolds(View view, double... expected) {
        double[] values = new double[expected.length];
        Filter.dilate(Footprint.box(1)).apply(context, view, View.of(values, view.shape()));
        assertArrayEquals(expected, values);
    }

    @Test
    void arraysOfEveryType() {
        assertHolds(View.of(new byte[] {1, -1}), 1, 255);
        assertHolds(View.of(new byte[] {1, -1}).as(PixelType.I8), 1, -1);
        assertHolds(View.of(new short[] {1, -1}), 1, 65535);
        assertHolds(View.of(new short[] {1, -1}).as(PixelType.I16), 1, -1);
        assertHolds(View.of(new int[] {1, -1}), 1, -1);
        assertHolds(View.of(new int[] {1, -1}).as(PixelType.U32), 1, 4294967295.0);
        assertHolds(View.of(new float[] {1.5f, -1}), 1.5, -1);
        assertHolds(View.of(new double[] {0.1, -1}), 0.1, -1);
        assertHolds(View.ofRgb(new int[] {0xff010203, 0x040506}), 1, 4, 2, 5, 3, 6);
    }

    @Test
    void directBuffersStartAtTheirPosition() {
        ShortBuffer shorts = direct(6).asShortBuffer().put(1, (short)7).put(2, (short)-1);
        shorts.get();
        assertHolds(View.of(shorts), 7, 65535);
        FloatBuffer floats = direct(12).asFloatBuffer().put(1, 2.5f);
        floats.get();
        assertHolds(View.of(floats.asReadOnlyBuffer()), 2.5, 0);
        ByteBuffer unaligned = direct(5).putShort(1, (short)-2).putShort(3, (short)9);
        unaligned.get();
        assertHolds(View.of(unaligned, PixelType.I16), -2, 9);
    }

    @Test
    void resultsGoToADirectBuffer() {
        FloatBuffer out = direct(12).asFloatBuffer();
        Filter.dilate(Footprint.box(3)).apply(context, View.of(new byte[] {0, 1, 5}), View.of(out));
        assertArrayEquals(new float[] {1, 5, 5}, new float[] {out.get(), out.get(), out.get()});
    }

    @Test
    void anEmptyBufferHasNoAddress(@TempDir Path folder) throws IOException {
        try (FileChannel file = FileChannel.open(Files.createFile(folder.resolve("empty")))) {
            assertHolds(View.of(file.map(FileChannel.MapMode.READ_ONLY, 0, 0), PixelType.U8));
        }
    }

    @Test
    void slicesAndCrops() {
        View stack = View.of(new byte[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}, 2, 2, 3);
        assertHolds(stack.slice(1), 6, 7, 8, 9, 10, 11);
        assertHolds(stack.crop(1, 1, 1, 2), 4, 5, 10, 11);
        assertHolds(stack.range(2, 2, 1).slice(0), 2, 5);
    }

    @Test
    void noViewReachesPastItsPixels() {
        assertRefused("[3, 4] needs more than the 11", () -> View.of(new byte[11], 3, 4));
        assertRefused("needs more", () -> View.of(new byte[1], 65536, 65536, 65536, 65536));
        assertRefused("needs more", () -> View.of(direct(7), PixelType.F32, 2));
        assertRefused("negative", () -> View.of(new byte[4], -2, -2));
        assertRefused("1 to 5 axes", () -> View.of(new byte[1], 1, 1, 1, 1, 1, 1));
        assertRefused("cannot be seen as", () -> View.of(new byte[4]).as(PixelType.F32));
        View image = View.of(new byte[6], 2, 3);
        assertThrows(IndexOutOfBoundsException.class, () -> image.slice(2));
        assertThrows(IndexOutOfBoundsException.class, () -> image.crop(0, -1, 1, 1));
        assertThrows(IndexOutOfBoundsException.class, () -> image.crop(0, 1, 1, Integer.MAX_VALUE));
    }

    @Test
    void unsuitableBuffersAreRefused() {
        ByteOrder foreign = ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN
                                ? ByteOrder.LITTLE_ENDIAN
                                : ByteOrder.BIG_ENDIAN;
        assertRefused("nativeOrder", () -> View.of(direct(4).order(foreign).asShortBuffer()));
        assertRefused("not direct", () -> View.of(FloatBuffer.allocate(1)));
        View locked = View.of(direct(1).asReadOnlyBuffer(), PixelType.U8);
        assertRefused("out is a read-only buffer",
                      () -> Filter.gaussian(1).apply(context, locked, locked));
    }
}
