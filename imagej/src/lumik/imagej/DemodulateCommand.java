package lumik.imagej;

import ij.IJ;
import ij.ImagePlus;
import ij.ImageStack;
import ij.measure.ResultsTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import lumik.Averages;
import lumik.Demodulation;
import lumik.Demodulation.Convention;
import lumik.Demodulation.Quantity;
import lumik.Device;
import lumik.View;
import lumik.imagej.Stacks.Axis;

/** Cuts one axis of a stack into cycles, and makes an image of each quantity. */
final class DemodulateCommand {
    private static final int MAX_CYCLE = 65536; // LUMIK_MAX_CYCLE

    private enum Extra {
        NONE(),
        MODULATION(Quantity.MODULATION),
        PHASOR(Quantity.G, Quantity.S),
        DISTANCE(Quantity.DISTANCE),
        LIFETIMES(Quantity.LIFETIME, Quantity.MODULATION_LIFETIME);

        final List<Quantity> quantities =
            new ArrayList<>(Arrays.asList(Quantity.MEAN, Quantity.AMPLITUDE, Quantity.PHASE));

        Extra(Quantity... more) {
            quantities.addAll(Arrays.asList(more));
        }
    }

    private final Session session;
    private final ImagePlus image;
    private Demodulation job;
    private Axis axis;
    private int phases;
    private Extra extra;
    private boolean wantsAverages;
    private Device device;

    private DemodulateCommand(Session session, ImagePlus image) {
        this.session = session;
        this.image = image;
    }

    static void run(Session session, ImagePlus image) {
        DemodulateCommand command = new DemodulateCommand(session, image);
        if (command.ask())
            command.demodulate();
    }

    private boolean ask() {
        Axis[] axes =
            Arrays.stream(Axis.values()).filter(a -> a.length(image) >= 3).toArray(Axis[] ::new);
        Command.require(axes.length > 0, "this command needs a stack of at least 3 phase steps");
        Form form = new Form(session.title, image);
        Supplier<Axis> along = form.choice("Along", axes, axes[axes.length - 1]);
        Supplier<Integer> count = form.whole("Phases", 0, "a cycle (0 for all)", 0, MAX_CYCLE);
        Supplier<Integer> harmonic = form.whole("Harmonic", 1, "", 1, MAX_CYCLE);
        Supplier<Convention> convention =
            form.choice("Convention", Convention.values(), Convention.COSINE);
        Supplier<Double> dark = form.number("Dark level", 0, "");
        Supplier<Double> saturation =
            form.number("Saturation", 0, "(0 for none)", 0, Double.MAX_VALUE);
        Supplier<Extra> also = form.choice("Also", Extra.values(), Extra.NONE);
        Supplier<Double> frequency = form.number("Frequency", 0, "MHz", 0, 1e12);
        Supplier<Boolean> averages = form.check("Averages of the selection, in a table", false);
        Supplier<Device> where = form.device();
        Runnable reading = () -> {
            axis = along.get();
            int length = axis.length(image);
            phases = count.get() == 0 ? length : count.get();
            Command.require(phases >= 3 && phases <= length,
                            "Phases must be from 3 to " + length + ", or 0");
            extra = also.get();
            Command.require(frequency.get() > 0 ||
                                (extra != Extra.DISTANCE && extra != Extra.LIFETIMES),
                            "distances and lifetimes need the frequency");
            job = new Demodulation()
                      .outputs(extra.quantities.toArray(new Quantity[0]))
                      .harmonic(harmonic.get())
                      .convention(convention.get())
                      .dark(dark.get());
            job = saturation.get() > 0 ? job.saturation(saturation.get()) : job;
            job = frequency.get() > 0 ? job.frequency(frequency.get() * 1e6) : job;
            wantsAverages = averages.get();
            device = where.get();
        };
        return form.show(reading, null);
    }

    private void demodulate() {
        int width = image.getWidth(), height = image.getHeight();
        if (image.getRoi() != null && image.getRoi().isArea())
            job = job.mask(View.of(Stacks.selected(image), height, width));
        int[] size = Stacks.dimensions(image);
        int leftOver = size[axis.ordinal()] % phases;
        size[axis.ordinal()] /= phases;
        int cycles = size[0] * size[1] * size[2];
        ImageStack[] results = new ImageStack[extra.quantities.size()];
        Arrays.setAll(results, i -> new ImageStack(width, height));
        ResultsTable table = new ResultsTable();

        session.begin(device, cycles);
        for (int cycle = 0; cycle < cycles; cycle++) {
            int[] at = {cycle % size[0] + 1, cycle / size[0] % size[1] + 1,
                        cycle / size[0] / size[1] + 1};
            View[] frames = frames(at), outs = new View[results.length];
            for (int i = 0; i < outs.length; i++) {
                float[] pixels = new float[width * height];
                results[i].addSlice(null, pixels);
                outs[i] = View.of(pixels, height, width);
            }
            addRow(table, at, session.call(context -> job.apply(context, frames, outs)));
            session.advance();
        }

        for (int i = 0; i < results.length; i++)
            show(extra.quantities.get(i), results[i], size);
        if (wantsAverages)
            table.show("Averages of " + image.getTitle());
        if (leftOver > 0)
            IJ.log(session.title + ": " + image.getTitle() + " has " + leftOver +
                   " left over after its last cycle of " + phases);
    }

    /** {@code at} is the position of their results. */
    private View[] frames(int[] at) {
        View[] frames = new View[phases];
        int[] source = at.clone();
        for (int k = 0; k < phases; k++) {
            source[axis.ordinal()] = (at[axis.ordinal()] - 1) * phases + k + 1;
            frames[k] =
                Stacks.measuredView(image, image.getStackIndex(source[0], source[1], source[2]));
        }
        return frames;
    }

    private void addRow(ResultsTable table, int[] at, Averages averages) {
        table.incrementCounter();
        String[] names = {"Channel", "Slice", "Frame"};
        for (Axis each : Axis.values())
            if (each.length(image) > 1)
                table.addValue(each == axis ? "Cycle" : names[each.ordinal()], at[each.ordinal()]);
        table.addValue("Mean", averages.mean);
        table.addValue("Amplitude", averages.amplitude);
        table.addValue("Phase", averages.phase);
        table.addValue("Modulation", averages.modulation);
        if (extra == Extra.PHASOR) {
            table.addValue("G", averages.g);
            table.addValue("S", averages.s);
        } else if (extra == Extra.DISTANCE) {
            table.addValue("Distance (m)", averages.distance);
        } else if (extra == Extra.LIFETIMES) {
            table.addValue("Lifetime (ns)", averages.lifetime * 1e9);
            table.addValue("Modulation lifetime (ns)", averages.modulationLifetime * 1e9);
        }
        table.addValue("Valid", averages.valid);
        table.addValue("Saturated", averages.saturated);
    }

    private void show(Quantity quantity, ImageStack planes, int[] size) {
        boolean isTime = quantity == Quantity.LIFETIME || quantity == Quantity.MODULATION_LIFETIME;
        for (int plane = 1; isTime && plane <= planes.size(); plane++)
            planes.getProcessor(plane).multiply(1e9); // ImageJ would show seconds as 0.000
        ImagePlus result = Stacks.derive(image, Form.words(quantity), planes, size);
        if (isTime || quantity == Quantity.DISTANCE || quantity == Quantity.PHASE)
            result.getCalibration().setValueUnit(isTime                       ? "ns"
                                                 : quantity == Quantity.PHASE ? "rad"
                                                                              : "m");
        if (axis == Axis.FRAMES)
            result.getCalibration().frameInterval *= phases;
        else if (axis == Axis.SLICES)
            result.getCalibration().pixelDepth *= phases;
        result.show();
    }
}
