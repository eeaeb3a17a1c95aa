package lumik.imagej;

import ij.ImagePlus;
import ij.Macro;
import ij.gui.GUI;
import ij.gui.GenericDialog;
import ij.gui.MultiLineLabel;
import ij.plugin.filter.PlugInFilterRunner;
import ij.plugin.frame.Recorder;
import java.awt.Color;
import java.awt.Font;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import lumik.Device;

/**
 * A dialog, which in a macro reads the options instead. Each method that adds a field returns what
 * gives its value, or refuses that. The first word of a label is its key in macros.
 */
final class Form {
    /** What the user last entered. Macros neither see it nor change it. */
    private static final Map<String, Object> REMEMBERED = new ConcurrentHashMap<>();

    private static final class Field<T> implements Supplier<T> {
        String key;
        Supplier<T> reader;
        T value;

        @Override
        public T get() {
            return value;
        }

        void read() {
            value = reader.get();
        }
    }

    final String title;
    final GenericDialog dialog;
    final boolean inMacro = Macro.getOptions() != null;
    private final List<Field<?>> fields = new ArrayList<>();
    private MultiLineLabel notice;
    private String textKey;

    Form(String title, ImagePlus image) {
        this.title = title;
        dialog = GUI.newNonBlockingDialog(title, image);
    }

    Supplier<Double> number(String label, double usual, String unit, double lowest,
                            double highest) {
        return number(label, usual, 1, unit, value -> {
            Command.require(value >= lowest && value <= highest,
                            label + " must be a number from " + plain(lowest) +
                                (highest < Double.MAX_VALUE ? " to " + plain(highest) : " up"));
            return value;
        });
    }

    Supplier<Double> number(String label, double usual, String unit) {
        return number(label, usual, 1, unit, value -> {
            Command.require(Double.isFinite(value), label + " must be a number");
            return value;
        });
    }

    Supplier<Integer> whole(String label, int usual, String unit, int lowest, int highest) {
        Supplier<Double> number = number(label, usual, 0, unit, value -> {
            Command.require(value >= lowest && value <= highest && value == Math.rint(value),
                            label + " must be a whole number from " + lowest + " to " + highest);
            return value;
        });
        return () -> number.get().intValue();
    }

    /** In a macro it is on only if its key is given. */
    Supplier<Boolean> check(String label, boolean usual) {
        String key = key(label, usual);
        dialog.addCheckbox(label, recall(key, usual));
        return add(key, dialog::getNextBoolean);
    }

    <T> Supplier<T> choice(String label, List<T> items, Function<T, String> naming, T usual) {
        List<String> names = new ArrayList<>();
        for (T item : items) {
            String name = recordable(naming.apply(item));
            names.add(names.contains(name) ? name + " (" + (names.size() + 1) + ")" : name);
        }
        String first = names.get(items.indexOf(usual)), key = label + names + first;
        dialog.addChoice(label, names.toArray(new String[0]), recall(key, first));
        Supplier<String> chosen = add(key, dialog::getNextChoice);
        return () -> {
            String name = recordable(chosen.get());
            int index = names.indexOf(name);
            for (int i = 0; index < 0 && i < names.size(); i++)
                index = names.get(i).equalsIgnoreCase(name) ? i : -1;
            Command.require(index >= 0, label + " is '" + chosen.get() +
                                            "', but must be one of: " + String.join(", ", names));
            return items.get(index);
        };
    }

    /** Shows WHITE_TOP_HAT as "White top hat". */
    <T extends Enum<T>> Supplier<T> choice(String label, T[] items, T usual) {
        return choice(label, Arrays.asList(items), Form::words, usual);
    }

    Supplier<Device> device() {
        return choice("Device", Arrays.asList(Device.AUTO, Device.CPU, Device.CUDA),
                      device -> device.name().toLowerCase(Locale.ROOT), Device.AUTO);
    }

    Supplier<String> file(String label) {
        String key = key(label, "");
        dialog.addFileField(label, recall(key, ""), 40);
        return add(key, dialog::getNextString);
    }

    /** Its key is text1. */
    Supplier<String> lines(String usual) {
        textKey = key("text1", usual);
        dialog.addTextAreas(recall(textKey, usual), null, 10, 30);
        return add(textKey, inMacro ? dialog::getNextText : dialog.getTextArea1()::getText);
    }

    /** Shows why the values cannot be used, in the open dialog. */
    void setNotice(String text) {
        notice.setText(text.isEmpty() ? " \n " : wrap(text, 48));
    }

    /**
     * Shows the dialog. {@code reading} takes the values whenever they change, and may refuse them,
     * which disables OK. False means that the user cancelled.
     */
    boolean show(Runnable reading, PlugInFilterRunner preview) {
        if (!inMacro)
            listen(reading, preview);
        dialog.showDialog();
        if (dialog.wasCanceled())
            return false;
        if (inMacro) {
            fields.forEach(Field::read);
            if (dialog.invalidNumber()) // ImageJ has said so
                throw new RuntimeException(Macro.MACRO_CANCELED);
        }
        reading.run();
        if (!inMacro) {
            fields.forEach(field -> REMEMBERED.put(field.key, field.value));
            recordLines();
        }
        return true;
    }

    /** For a dialog without a preview, whose values are right if each one is. */
    boolean show(Supplier<?>... values) {
        return show(() -> Arrays.stream(values).forEach(Supplier::get), null);
    }

    static String wrap(String text, int columns) {
        return text.replaceAll("(.{1," + columns + "})(\\s+|$)", "$1\n").trim();
    }

    static String words(Enum<?> constant) {
        String name = constant.name().replace('_', ' ');
        return name.charAt(0) + name.substring(1).toLowerCase(Locale.ROOT);
    }

    static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    private void listen(Runnable reading, PlugInFilterRunner preview) {
        if (preview != null)
            dialog.addPreviewCheckbox(preview);
        // The blanks keep room for a notice.
        dialog.setInsets(0, 10, 0);
        dialog.addMessage(String.format("%80s\n ", ""), new Font(Font.SANS_SERIF, Font.PLAIN, 11),
                          new Color(0xb00000));
        notice = (MultiLineLabel)dialog.getMessage();
        dialog.addDialogListener((unused, event) -> {
            try {
                fields.forEach(Field::read);
                reading.run();
                setNotice("");
                return true;
            } catch (IllegalArgumentException e) {
                setNotice(e.getMessage());
                return false;
            }
        });
    }

    /** With a last line end, which tells a kernel of one row from a square one on a line. */
    private void recordLines() {
        if (textKey != null && Recorder.record)
            Recorder.recordOption(
                "text1", Recorder.fixString(((String)REMEMBERED.get(textKey)).trim() + "\n"));
    }

    private Supplier<Double> number(String label, double usual, int digits, String unit,
                                    UnaryOperator<Double> check) {
        String key = key(label + unit, usual);
        double first = recall(key, usual);
        int needed = Double.isFinite(first) ? new BigDecimal(plain(first)).scale() : 0;
        dialog.addNumericField(label, first, Math.min(9, Math.max(digits, needed)), 7, unit);
        Supplier<Double> number = add(key, dialog::getNextNumber);
        return () -> check.apply(number.get());
    }

    private <T> Supplier<T> add(String key, Supplier<T> reader) {
        Field<T> field = new Field<>();
        field.key = key;
        field.reader = reader;
        fields.add(field);
        return field;
    }

    /** A default that follows from the image is part of the key, so that a new one is shown. */
    private String key(String label, Object usual) {
        return title + "/" + label + "/" + usual;
    }

    @SuppressWarnings("unchecked")
    private <T> T recall(String key, T usual) {
        return inMacro ? usual : (T)REMEMBERED.getOrDefault(key, usual);
    }

    /** The recorder writes a choice as it is, so a title must not end its option or its string. */
    private static String recordable(String name) {
        String safe = name.replaceAll("[\"\\\\=\\p{Cntrl}]|^['&]", "_");
        boolean paired = !safe.replaceAll("\\[[^\\[\\]]*]", "").matches(".*[\\[\\]].*");
        return paired && !safe.startsWith("[") ? safe : safe.replace('[', '(').replace(']', ')');
    }
}
