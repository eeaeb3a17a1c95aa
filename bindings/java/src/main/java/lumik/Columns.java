package lumik;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What the columns of a table of points mean, as {@code lumik render} tells from their names. */
public final class Columns {
    public enum Role { X, Y, Z, SIGMA, SIGMA_Y, SIGMA_Z, INTENSITY }

    public enum Unit {
        NONE("", 0),
        PIXEL("pixel", 0),
        NANOMETRE("nm", 1),
        MICROMETRE("\u00b5m", 1e3),
        MILLIMETRE("mm", 1e6),
        METRE("m", 1e9);

        public final String symbol;
        /** Its size; 0 for pixels and for none. */
        public final double nanometres;

        Unit(String symbol, double nanometres) {
            this.symbol = symbol;
            this.nanometres = nanometres;
        }
    }

    /** What {@link #find} gives where no column has a role, and where several could. */
    public static final int NONE = -1, SEVERAL = -2;

    private static final int ROLES = Role.values().length;

    private final List<String> names;
    private final String vendor;
    /** The column of each role; then for each column its unit across, and its unit in z. */
    private final int[] found;

    public Columns(List<String> names) {
        this(names, encode(names));
    }

    /** {@code spellings} has the names as a file has them, each with a zero byte after it. */
    Columns(List<String> names, byte[] spellings) {
        Library.require();
        this.names = Collections.unmodifiableList(new ArrayList<>(names));
        found = new int[ROLES + 2 * this.names.size()];
        vendor = Native.text(Native.recognise(spellings, this.names.size(), found));
    }

    /** A name is empty where the table has no header. */
    public List<String> names() {
        return names;
    }

    /** The program that wrote the table, such as "ThunderSTORM"; or "localisation" or "plain". */
    public String vendor() {
        return vendor;
    }

    /** Whether its rows are molecules, to be drawn with the model FLUX and a weight of 1. */
    public boolean holdLocalisations() {
        return !vendor.equals("plain");
    }

    /** The index of the column, or {@link #NONE} or {@link #SEVERAL}. */
    public int find(Role role) {
        return found[role.ordinal()];
    }

    /** The unit that a column has in a role. */
    public Unit unit(int column, Role role) {
        if (column < 0 || column >= names.size())
            throw new IndexOutOfBoundsException("there is no column " + column);
        boolean inZ = role == Role.Z || role == Role.SIGMA_Z;
        return Unit.values()[found[ROLES + 2 * column + (inZ ? 1 : 0)]];
    }

    private static byte[] encode(List<String> names) {
        StringBuilder text = new StringBuilder();
        for (String name : names)
            text.append(name.replace('\0', ' ')).append('\0');
        return text.toString().getBytes(StandardCharsets.UTF_8);
    }
}
