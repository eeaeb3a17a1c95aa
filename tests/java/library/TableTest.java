package library;

import static org.junit.jupiter.api.Assertions.*;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import lumik.Columns;
import lumik.Columns.Role;
import lumik.Columns.Unit;
import lumik.TableFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TableTest extends WithContext {
    @TempDir Path folder;

    private Path write(String text) throws IOException {
        return Files.write(folder.resolve("points.csv"),
                           text.getBytes(StandardCharsets.ISO_8859_1));
    }

    @Test
    void columnsAreKnownByTheirNames() {
        Columns storm =
            new Columns(Arrays.asList("frame", "y [nm]", "x [\u00b5m]", "uncertainty [nm]"));
        assertEquals("ThunderSTORM", storm.vendor());
        assertTrue(storm.holdLocalisations());
        assertArrayEquals(
            new int[] {2, 1, Columns.NONE, 3, Columns.NONE, Columns.NONE, Columns.NONE},
            Arrays.stream(Role.values()).mapToInt(storm::find).toArray());
        assertEquals(Unit.MICROMETRE, storm.unit(2, Role.X));

        Columns picasso = new Columns(Arrays.asList("x", "y", "z", "lpx"));
        assertEquals(Unit.PIXEL, picasso.unit(0, Role.X));
        assertEquals(Unit.NANOMETRE, picasso.unit(2, Role.Z));
        assertEquals(Columns.SEVERAL, new Columns(Arrays.asList("x", "X", "y")).find(Role.X));
        assertEquals(2, new Columns(Arrays.asList("", "", "")).find(Role.INTENSITY));
    }

    @Test
    void aFileFromASpreadsheet() throws IOException {
        try (TableFile table = new TableFile(write("Run 3\r\nx [\u00b5m];y\r\n1,5;2\r\n;4\r\n"))) {
            assertEquals(Unit.MICROMETRE, table.columns().unit(0, Role.X));
            assertRefused("below 2", () -> table.read(context, share -> {}, 2));
            assertArrayEquals(new double[][] {{2, 4}, {1.5, Double.NaN}, {2, 4}},
                              table.read(context, share -> {}, 1, 0, 1));
            assertThrows(IllegalStateException.class, () -> table.read(context, share -> {}, 0));
        }
    }

    @Test
    void aLongFileComesInOrder() throws IOException {
        StringBuilder text = new StringBuilder("x,y\n");
        double[] expected = new double[500_000], last = {0};
        for (int i = 0; i < expected.length; i++)
            text.append(expected[i] = i).append(",1\n");
        try (TableFile table = new TableFile(write(text.toString()))) {
            context.cancel(); // of no running call
            assertArrayEquals(expected, table.read(context, share -> last[0] = share, 0)[0]);
            assertEquals(1, last[0]);
        }
    }

    @Test
    void failuresNameTheFileAndTheCause() throws IOException {
        Path absent = folder.resolve("absent.csv");
        assertTrue(assertThrows(IOException.class, () -> new TableFile(absent))
                       .getMessage()
                       .startsWith(absent + ": "));
        try (TableFile table = new TableFile(write("x,y\n1,2\n3,4\n5,oops\n"))) {
            String message =
                assertThrows(IOException.class, () -> table.read(context, share -> {}, 1))
                    .getMessage();
            assertTrue(message.contains("line 4") && message.contains("oops"), message);
        }
    }
}
