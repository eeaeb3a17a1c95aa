package plugin;

import static org.junit.jupiter.api.Assertions.*;

import ij.CompositeImage;
import ij.IJ;
import ij.ImagePlus;
import ij.process.ImageProcessor;
import java.util.Collections;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The five commands that stand in for ImageJ's own, against those. */
class DropInTest extends InImageJ {
    private static final String[] RANKS = {"Minimum", "Maximum", "Median", "Mean"};
    private static final String[] KERNELS = {
        "normalize",
        "text1=[1 2 0\\n0 1 0\\n-3 0 4\\n] normalize",
        "text1=[0.1 0.2 0\\n0 0.3 0\\n-0.3 0 0.4\\n]",
        "text1=[-1 0 1 -2 0 2 -1 0 1] normalize",
        "text1=[1 2 3 4 5 6 7 8 9\\n] normalize",
        "text1=[1\\n5\\n-2\\n] normalize",
    };

    private static void compare(ImagePlus image, String setUp, String command, String options) {
        boolean exact = !command.equals("Mean") && !command.equals("Convolve");
        ImagePlus theirs = after(image, setUp + call(command, options));
        ImagePlus ours = after(image, setUp + call("Lumik " + command, options));
        double largest = Math.max(-image.getProcessor().getMin(), image.getProcessor().getMax());
        double tolerance = exact ? 0 : image.getBitDepth() == 32 ? 2e-5 * largest : 1;
        assertAlike(theirs, ours, tolerance, setUp + command + " " + options);
    }

    private static void compareAll(ImagePlus image, String setUp, String more) {
        for (String command : RANKS)
            compare(image, setUp, command, "radius=3" + more);
        compare(image, setUp, "Convolve", KERNELS[1] + more);
    }

    @Test
    void everyTypeAndRadius() {
        for (int depth : DEPTHS)
            for (String command : RANKS)
                for (double radius :
                     new double[] {0, 0.5, 1, 1.49, 1.5, 1.75, 2, 2.49, 2.5, 2.85, 3, 7.3, 25})
                    compare(noise(depth, 67, 41, 1), "", command, "radius=" + radius);
    }

    @Test
    void everyTypeAndKernel() {
        for (int depth : DEPTHS)
            for (String kernel : KERNELS)
                compare(noise(depth, 67, 41, 1), "", "Convolve", kernel);
    }

    @Test
    void imagesSmallerThanTheWindow() {
        for (int depth : DEPTHS) {
            compareAll(noise(depth, 1, 1, 1), "", "");
            compareAll(noise(depth, 9, 2, 1), "", "");
        }
    }

    @Test
    void realImages() {
        for (String name :
             new String[] {"nuclei_human_u8", "cells_bbbc022_3ch_u16", "beads_zstack_u8",
                           "cell_migration_timelapse_u16", "marmousi2_vp_20m_f32"})
            compareAll(sample("images/" + name + ".tif"), "", " stack");
        compareAll(sample("formats/colour.jpg"), "", "");
        compareAll(sample("formats/gen_ij_signed16.tif"), "", "");
    }

    @Test
    void selections() {
        String[] selections = {
            "makeRectangle(5, 7, 30, 20);", "makeRectangle(-5, 30, 30, 40);",
            "makeOval(40, -6, 40, 30);",    "makePolygon(3, 3, 60, 10, 20, 38);",
            "makeLine(1, 1, 30, 30);",      "makeOval(9, 9, 30, 20); run('Make Inverse');",
        };
        for (int depth : new int[] {16, 24})
            for (String selection : selections) {
                compareAll(noise(depth, 67, 41, 1), selection, "");
                compareAll(noise(depth, 67, 41, 3), selection, " stack");
            }
    }

    @Test
    void stacksAndHyperstacks() {
        ImagePlus stack = noise(16, 30, 20, 12);
        for (String scope : new String[] {"", " slice", " stack"}) {
            compareAll(stack, "setSlice(5);", scope);
            for (int mode : new int[] {IJ.COMPOSITE, IJ.COLOR}) {
                ImagePlus planes = copy(stack);
                planes.setDimensions(2, 3, 2);
                compareAll(new CompositeImage(planes, mode), "Stack.setPosition(2, 1, 2);", scope);
            }
        }
    }

    @Test
    void nanAndInfinity() {
        for (float odd :
             new float[] {Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY}) {
            ImagePlus image = noise(32, 67, 41, 1);
            ImageProcessor pixels = image.getProcessor();
            new Random(1).ints(60, 0, 67 * 41).forEach(i -> pixels.setf(i, odd));
            for (int i = 0; i < 12 * 12; i++)
                pixels.setf(20 + i % 12, i / 12, odd);
            for (String command : new String[] {"Minimum", "Maximum", "Median"})
                compare(image, "", command, "radius=2");
            compare(image, "", "Convolve", KERNELS[1]);

            // ImageJ's running sum also spoils some pixels whose disk holds only numbers.
            ImagePlus ours = after(image, call("Lumik Mean", "radius=2"));
            ImagePlus theirs = after(image, call("Mean", "radius=2"));
            ImagePlus covered =
                after(image, call("Macro", "code=v=isNaN(v*0)") + call("Maximum", "radius=2"));
            for (int i = 0; i < 67 * 41; i++) {
                float mean = ours.getProcessor().getf(i), own = theirs.getProcessor().getf(i);
                assertEquals(covered.getProcessor().getf(i) == 0, Float.isFinite(mean));
                assertTrue(!Float.isFinite(own) || Math.abs(own - mean) < 1e-3);
            }
        }
    }

    @Test
    void sumsThatFloatsCannotHold() {
        ImagePlus bright = noise(16, 70, 70, 1);
        String many = String.join(" ", Collections.nCopies(61 * 61 - 1, "1"));
        String steep = "255 255 255 255 255 255 255 255 255 255 255 255 1 " +
                       String.join(" ", Collections.nCopies(12, "-255"));
        compare(bright, "run('Set...', 'value=60001');", "Convolve",
                "text1=[" + many + " 2] normalize");
        compare(bright, "run('Min...', 'value=65001');", "Convolve", "text1=[" + steep + "]");
    }

    @Test
    void displayRangesAndUndo() {
        for (int depth : DEPTHS)
            for (String command : new String[] {"Maximum", "Convolve"}) {
                ImagePlus image = noise(depth, 30, 20, 1);
                String options = "radius=3 text1=[0 0 0 0 0.25 0 0 0 0]";
                assertEquals(after(image, call(command, options)).getDisplayRangeMax(),
                             after(image, call("Lumik " + command, options)).getDisplayRangeMax());
                assertAlike(image, after(image, call("Lumik " + command, options) + "run('Undo');"),
                            0, "Undo");
            }
    }

    @Test
    void refusals() {
        ImagePlus image = noise(8, 30, 20, 2);
        assertRefused("Radius must be a number from 0 to 2047", image,
                      call("Lumik Maximum", "radius=-1"));
        assertRefused("from 0 to 577", image, call("Lumik Median", "radius=1e9 stack"));
        assertRefused("Numeric value expected", image, call("Lumik Mean", "radius=wide"));
        assertRefused("one of: auto, cpu, cuda", image, call("Lumik Mean", "radius=1 device=tpu"));
        assertRefused("2x2, but its sides must be odd", image,
                      call("Lumik Convolve", "text1=[1 2\\n3 4\\n]"));
        assertRefused("row 2", image, call("Lumik Convolve", "text1=[1 2 3\\n3 4\\n1 2 3\\n]"));
        assertRefused("'0,5' in the kernel", image, call("Lumik Convolve", "text1=[1 0,5 1\\n]"));
        assertRefused("must be square", image, call("Lumik Convolve", "text1=[1 2 3]"));
    }
}
