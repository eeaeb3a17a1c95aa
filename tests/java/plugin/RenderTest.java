package plugin;

import static org.junit.jupiter.api.Assertions.*;

import ij.IJ;
import ij.ImagePlus;
import ij.measure.Calibration;
import ij.measure.ResultsTable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against {@code lumik render}, which the property lumik.program names. */
class RenderTest extends InImageJ {
    private static final ImagePlus ANY = noise(8, 4, 4, 1);
    @TempDir Path folder;

    private String write(String text) throws IOException {
        return Files.write(folder.resolve("my points.csv"), text.getBytes(StandardCharsets.UTF_8))
            .toString();
    }

    private static String render(String path, String options) {
        return call("Lumik Render File", "file=[" + path + "] " + options);
    }

    private ImagePlus compare(String path, String options, String... flags) throws Exception {
        String out = folder.resolve("out.tif").toString();
        List<String> words = new ArrayList<>(
            Arrays.asList(System.getProperty("lumik.program"), "render", path, "-o", out));
        words.addAll(Arrays.asList(flags));
        assertEquals(0, new ProcessBuilder(words).start().waitFor());
        ImagePlus theirs = IJ.openImage(out), ours = macro(null, render(path, options));
        assertAlike(theirs, ours, 1e-6, path + " " + options);
        assertArrayEquals(grid(theirs), grid(ours), 1e-3);
        assertEquals(theirs.getCalibration().getUnit().replace("micron", "\u00b5m"),
                     ours.getCalibration().getUnit());
        return ours;
    }

    private static double[] grid(ImagePlus image) {
        Calibration c = image.getCalibration();
        return new double[] {c.pixelWidth, c.pixelHeight, c.pixelDepth,
                             c.xOrigin,    c.yOrigin,     c.zOrigin};
    }

    @Test
    void vendorsFiles() throws Exception {
        compare(samplePath("points/thunderstorm_lacy.csv"), "");
        for (String name : new String[] {"elyra.txt", "nanoimager.csv", "nstorm_two_channel.txt",
                                         "rapidstorm.txt"})
            compare(samplePath("points/" + name), "pixel=100", "--pixel", "100");
        compare(samplePath("points/nstorm_two_channel.txt"), "pixel=200 thickness=250", "--pixel",
                "200", "--z-step", "250");
        assertRefused("export the table as CSV", ANY,
                      render(samplePath("points/picasso_locs.hdf5"), ""));
    }

    @Test
    void plainTablesAndTheirOptions() throws Exception {
        String path = write("3,4,10,1.5\n20.5,11,5,1\n-40,2,1,1\n7,NaN,1,1\n");
        compare(path, "");
        assertTrue(
            IJ.getLog().contains("drew 2 of 4 rows; 1 lie outside the image; 1 were skipped"),
            IJ.getLog());
        compare(path, "x=[Column 2] y=[Column 1] intensity=None fixed=2 model=Flux", "--x", "2",
                "--y", "1", "--intensity", "none", "--sigma", "2", "--model", "flux");
        compare(path, "pixel=2 left=-50 top=-4 width=40 height=9 model=Histogram", "--pixel", "2",
                "--origin", "-49,-3", "--size", "40x9", "--model", "histogram");
        compare(write("x [um];y [um];sigma [nm]\r\n1,5;0,25;20\r\n3;1;40\r\n"), "");
        compare(write("x,y,z,lpx,lpy\n1,2,-80,0.1,0.2\n3,1,90,0.2,0.1\n"),
                "camera=130 thickness=0.5", "--camera-pixel", "130", "--z-step", "0.5");
    }

    @Test
    void aResultsTable() {
        String fill = "run('Clear Results'); setResult('Label', 0, 'a'); setResult('Area', 0, 7);"
                      + "setResult('X', 0, 3); setResult('Y', 0, 2);";
        ImagePlus image =
            macro(null, fill + call("Lumik Render Table", "table=Results intensity=Area"));
        assertEquals(7, image.getProcessor().getf(3, 2), 1e-5);
        assertEquals("Rendering of Results", image.getTitle());

        ResultsTable table = new ResultsTable();
        table.setValues("x [nm]", new double[] {110, 500});
        table.setValues("y [nm]", new double[] {50, 300});
        table.setValues("uncertainty [nm]", new double[] {2, 2});
        table.show("My molecules");
        image = macro(null, call("Lumik Render Table", "table=[My molecules]"));
        assertEquals(1, image.getProcessor().getf(5, 2), 1e-4);
        assertEquals(20, image.getCalibration().pixelWidth);
        assertEquals(110, table.getValue("x [nm]", 0));
    }

    @Test
    void refusals() throws IOException {
        assertRefused("absent.csv: ", ANY, render(folder.resolve("absent.csv").toString(), ""));
        assertRefused("choose the column for X", ANY, render(write("a,b,c,d,e\n1,2,3,4,5\n"), ""));
        assertRefused("several columns could be X", ANY, render(write("x,X,y\n1,2,3\n"), ""));
        assertRefused("line 3", ANY, render(write("x,y\n1,2\n3,oops\n"), ""));
        assertRefused("give a larger Pixel size", ANY, render(write("x,y\n1,2\n1e9,4\n"), ""));
        assertRefused("give Left and Top", ANY, render(write("x,y\n-5,-5\n"), ""));
        assertRefused("give the Camera pixel", ANY,
                      render(write("x,y,z,lpx\n1,2,3,1\n"), "thickness=1"));
        String unsure = write("x\ty\n1,234\t2,345\n");
        assertRefused("give the Decimal mark", ANY, render(unsure, ""));
        assertEquals(2, macro(null, render(unsure, "decimal=Comma")).getWidth());
    }
}
