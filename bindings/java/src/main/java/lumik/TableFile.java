package lumik;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;

/** A table of points in text or NPY, read as {@code lumik render} reads it. */
public final class TableFile implements AutoCloseable {
    private static final int MAX_SELECTED = 32; // LK_MAX_SELECTED

    private final Path path;
    private final Handle handle;
    private final Columns columns;
    private boolean wasRead;

    /** Reads the header, and tells the decimal mark from the first rows. */
    public TableFile(Path path) throws IOException {
        this(path, '\0');
    }

    /** {@code decimalMark} is '.' or ',', or 0 to tell it from the first rows. */
    public TableFile(Path path, char decimalMark) throws IOException {
        if ("\0.,".indexOf(decimalMark) < 0)
            throw new IllegalArgumentException("a decimal mark is a point or a comma");
        Library.require();
        this.path = path;
        Charset ofPaths = Charset.forName(System.getProperty("sun.jnu.encoding", "UTF-8"));
        try {
            handle = new Handle("table",
                                Native.openTable(path.toString().getBytes(ofPaths), decimalMark));
        } catch (IOException e) {
            throw named(e);
        }
        columns = handle.use(TableFile::readColumns);
    }

    public Columns columns() {
        return columns;
    }

    /** The nanometres of a camera pixel, from the YAML file beside a table of Picasso; or 0. */
    public double cameraPixel() {
        return handle.use(Native::cameraPixel);
    }

    /** What the user should know of the rows that were read, though nothing failed; or "". */
    public synchronized String notice() {
        return Native.text(handle.use(Native::tableNotice));
    }

    /**
     * Reads all rows of these columns, once. A missing number is NaN. {@code progress} is told the
     * share that is read, and may throw to stop.
     */
    public synchronized double[][] read(Context context, DoubleConsumer progress, int... wanted)
        throws IOException {
        if (wasRead)
            throw new IllegalStateException("the table has been read");
        int width = (int)Arrays.stream(wanted).distinct().count();
        if (width < 1 || width > MAX_SELECTED ||
            Arrays.stream(wanted).anyMatch(i -> i < 0 || i >= columns.names().size()))
            throw new IllegalArgumentException("the columns are " + Arrays.toString(wanted) +
                                               ", but must be 1 to " + MAX_SELECTED +
                                               " indices below " + columns.names().size());
        wasRead = true;
        long table = handle.acquire();
        try {
            int[] places = Arrays.stream(wanted).map(i -> Native.selectColumn(table, i)).toArray();
            List<double[]> runs = new ArrayList<>();
            for (double[] run; (run = readRun(table, context)).length > 0;) {
                runs.add(run);
                progress.accept(Native.shareRead(table));
            }
            return Arrays.stream(places)
                .mapToObj(place -> gather(runs, place, width))
                .toArray(double[][] ::new);
        } finally {
            handle.release();
        }
    }

    @Override
    public void close() {
        handle.close();
    }

    private static Columns readColumns(long table) {
        List<String> names = new ArrayList<>();
        ByteArrayOutputStream spellings = new ByteArrayOutputStream();
        for (byte[] name; (name = Native.columnName(table, names.size())) != null;) {
            names.add(Native.text(name));
            spellings.write(name, 0, name.length);
            spellings.write(0);
        }
        return new Columns(names, spellings.toByteArray());
    }

    private double[] readRun(long table, Context context) throws IOException {
        synchronized (context) {
            long address = context.handle.acquire();
            try {
                return Native.readRows(table, address);
            } catch (IOException e) {
                throw named(e);
            } finally {
                context.handle.release();
            }
        }
    }

    private static double[] gather(List<double[]> runs, int place, int width) {
        long cells = runs.stream().mapToLong(run -> run.length).sum();
        double[] column = new double[Math.toIntExact(cells / width)];
        int row = 0;
        for (double[] run : runs)
            for (int i = place; i < run.length; i += width)
                column[row++] = run[i];
        return column;
    }

    private IOException named(IOException e) {
        return new IOException(path + ": " + e.getMessage());
    }
}
