package library;

import static org.junit.jupiter.api.Assertions.*;

import java.util.Arrays;
import lumik.Border;
import lumik.Filter;
import lumik.Footprint;
import lumik.PixelType;
import lumik.View;
import org.junit.jupiter.api.Test;

class FilterTest extends WithContext {
    private static final View THREE = Footprint.box(3), LEFT = View.of(new float[] {1, 0, 0});

    /** Of the row 1 5 2 8 3. */
    private void assertGives(Filter filter, float... expected) {
        float[] out = new float[5];
        filter.apply(context, View.of(new byte[] {1, 5, 2, 8, 3}), View.of(out));
        assertArrayEquals(expected, out, 1e-5f);
    }

    @Test
    void everyFilter() {
        assertGives(Filter.correlate(LEFT), 1, 1, 5, 2, 8);
        assertGives(Filter.convolve(LEFT), 5, 2, 8, 3, 3);
        assertGives(Filter.mean(THREE), 7 / 3f, 8 / 3f, 5, 13 / 3f, 14 / 3f);
        assertGives(Filter.median(THREE), 1, 2, 5, 3, 3);
        assertGives(Filter.percentile(THREE, 100), 5, 5, 8, 8, 8);
        assertGives(Filter.erode(THREE), 1, 1, 2, 2, 3);
        assertGives(Filter.dilate(THREE), 5, 5, 8, 8, 8);
        assertGives(Filter.opening(THREE), 1, 2, 2, 3, 3);
        assertGives(Filter.closing(THREE), 5, 5, 5, 8, 8);
        assertGives(Filter.whiteTophat(THREE), 0, 3, 0, 5, 0);
        assertGives(Filter.blackTophat(THREE), 4, 0, 3, 0, 5);
        assertGives(Filter.morphologicalGradient(THREE), 4, 4, 6, 6, 5);
        assertGives(Filter.dilate(THREE).structure(View.of(new float[] {0, 9, 0})), 10, 14, 11, 17,
                    12);
    }

    @Test
    void everyBorder() {
        Filter shift = Filter.correlate(View.of(new float[] {1, 0, 0, 0, 0}));
        assertGives(shift.border(Border.NEAREST), 1, 1, 1, 5, 2);
        assertGives(shift.border(Border.REFLECT), 5, 1, 1, 5, 2);
        assertGives(shift.border(Border.MIRROR), 2, 5, 1, 5, 2);
        assertGives(shift.border(Border.WRAP), 8, 3, 1, 5, 2);
        assertGives(shift.border(7), 7, 7, 1, 5, 2);
        assertGives(Filter.erode(THREE).border(Border.IGNORE), 1, 1, 2, 2, 3);
    }

    @Test
    void aLoneSigmaIsForTwoAxes() {
        float[] stack = new float[2 * 81];
        stack[40] = 1;
        Filter.gaussian(1).apply(context, View.of(stack, 2, 9, 9), View.of(stack, 2, 9, 9));
        assertEquals(1 / (2 * Math.PI), stack[40], 1e-5);
        assertEquals(stack[41], stack[49]);
        assertEquals(0, stack[81 + 40]);
    }

    @Test
    void aChainPassesOnItsTypes() {
        Filter half = Filter.correlate(View.of(new float[] {0.5f}));
        assertGives(half.then(Filter.correlate(LEFT).border(9)), 9, 1, 3, 1, 4);
        assertGives(half.type(PixelType.F32).then(Filter.correlate(LEFT)), 0.5f, 0.5f, 2.5f, 1, 4);
    }

    @Test
    void footprints() {
        byte[] image = new byte[25];
        image[12] = 1;
        Filter.dilate(Footprint.ellipsoid(1, 2))
            .apply(context, View.of(image, 5, 5), View.of(image, 5, 5));
        assertArrayEquals(new byte[] {0, 0, 1, 0, 0, 1, 1, 1, 1, 1},
                          Arrays.copyOfRange(image, 5, 15));
        assertArrayEquals(new int[] {5, 5}, Footprint.disk(2.9).shape());
        assertArrayEquals(new int[] {3, 3, 3}, Footprint.ball(1).shape());
        assertRefused("radius is -1", () -> Footprint.disk(-1));
        assertRefused("rank is 6", () -> Footprint.ellipsoid(1, 1, 1, 1, 1, 1));
        assertRefused("1 to 16777216 pixels", () -> Footprint.box(65536, 65536));
    }

    @Test
    void refusalsCarryTheMessageOfC() {
        View image = View.of(new byte[6], 2, 3);
        assertRefused("sigma is -1, but must be from 0 to 4096",
                      () -> Filter.gaussian(-1).apply(context, image, image));
        assertRefused("out has shape",
                      () -> Filter.gaussian(1).apply(context, image, image.slice(0)));
        assertRefused("median takes no structure",
                      () -> Filter.median(THREE).structure(THREE).apply(context, image, image));
        assertRefused("step 2: border is 6", () -> {
            Filter.erode(THREE)
                .then(Filter.mean(THREE).border(Border.IGNORE))
                .apply(context, image, image);
        });
        Filter many = Filter.erode(THREE);
        for (int i = 0; i < 5; i++)
            many = many.then(many);
        Filter tooMany = many;
        assertRefused("32", () -> tooMany.apply(context, image, image));
        assertThrows(NullPointerException.class, () -> tooMany.apply(context, null, image));
    }
}
