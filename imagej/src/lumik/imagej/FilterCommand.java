package lumik.imagej;

import ij.ImagePlus;
import ij.Undo;
import ij.plugin.filter.ExtendedPlugInFilter;
import ij.plugin.filter.PlugInFilterRunner;
import ij.process.ImageProcessor;
import java.awt.Rectangle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import lumik.Device;

/**
 * A command that changes the pixels of the selection. ImageJ's runner locks the image, and drives
 * the preview and Undo. The planes are walked here, as the runner knows no volumes.
 */
abstract class FilterCommand implements Command, ExtendedPlugInFilter {
    final boolean volumes;
    private final Thread commandThread = Thread.currentThread();
    private Session session;
    private ImagePlus image;
    private Form form;
    private volatile Operation operation;
    private volatile Device device;
    private List<int[]> groups; // of planes that are filtered together
    private Throwable failure;

    FilterCommand(boolean volumes) {
        this.volumes = volumes;
    }

    /** Adds the fields, and returns what makes the operation from their values. */
    abstract Supplier<Operation> ask(Form form, ImagePlus image);

    /** Whether some planes may be refused for their values. None is then stored before the last. */
    boolean mayRefusePixels() {
        return false;
    }

    /** Whether the result has another range of values than the image. */
    boolean resetsDisplayRange(ImagePlus image) {
        return false;
    }

    @Override
    public void run(Session started) {
        session = started;
        try {
            new PlugInFilterRunner(this, session.title + "...", "");
        } catch (RuntimeException | Error e) {
            if (image != null)
                image.unlock();
            throw e;
        }
        if (changesManyPlanes()) { // the snapshot of a preview would undo just one
            Undo.reset();
            image.getProcessor().setSnapshotPixels(null);
        }
        if (failure instanceof Error)
            throw (Error)failure;
        if (failure != null)
            throw (RuntimeException)failure;
    }

    @Override
    public int setup(String argument, ImagePlus current) {
        image = current;
        return DOES_ALL;
    }

    @Override
    public int showDialog(ImagePlus current, String command, PlugInFilterRunner runner) {
        // The runner would swallow an exception, and go on to filter the image.
        try {
            List<int[]> all = volumes ? Stacks.volumes(image) : null;
            form = new Form(session.title, image);
            Supplier<Operation> options = ask(form, image);
            Supplier<Device> chosen = form.device();
            Runnable reading = () -> {
                operation = options.get();
                device = chosen.get();
            };
            if (!form.show(reading, runner))
                return DONE;
            List<int[]> asked = volumes ? all : Stacks.askForPlanes(image, 0);
            if (asked.isEmpty())
                return DONE;
            Command.require(!image.getStack().isVirtual() || (!volumes && asked.size() == 1),
                            "a virtual stack cannot be changed: use Image > Duplicate first, or "
                                + "Process > Batch > Virtual Stack");
            groups = asked;
            return changesManyPlanes() ? DOES_ALL | NO_UNDO | KEEP_THRESHOLD : DOES_ALL;
        } catch (RuntimeException | Error e) {
            failure = e;
            return DONE;
        }
    }

    @Override
    public void setNPasses(int passes) {}

    @Override
    public void run(ImageProcessor shown) {
        boolean previewing = Thread.currentThread() != commandThread;
        try {
            Rectangle bounds = shown.getRoi();
            byte[] mask = shown.getMaskArray();
            if (bounds.isEmpty())
                return;
            if (previewing)
                preview(operation, bounds, mask);
            else
                filter(bounds, mask);
            if (resetsDisplayRange(image) && !previewing)
                image.getProcessor().resetMinAndMax();
        } catch (RuntimeException | Error e) {
            if (!previewing)
                failure = e;
            else if (!(e instanceof CancellationException))
                form.setNotice(String.valueOf(e.getMessage()));
        } finally {
            if (previewing)
                session.forget();
        }
    }

    private boolean changesManyPlanes() {
        return groups != null && (volumes || groups.size() > 1);
    }

    /** Of a volume, only the slices within reach of the shown one are filtered. */
    private void preview(Operation now, Rectangle bounds, byte[] mask) {
        int[] planes = {image.getCurrentSlice()};
        int z = 0;
        if (volumes) {
            z = Math.min(image.getZ() - 1, now.reach[0]);
            planes = Arrays.copyOfRange(
                Stacks.Axis.SLICES.through(image, planes[0]), image.getZ() - 1 - z,
                (int)Math.min(image.getNSlices(), (long)image.getZ() + now.reach[0]));
        }
        session.begin(device, 1);
        compute(now, planes, bounds, null).store(z, bounds, mask);
    }

    private void filter(Rectangle bounds, byte[] mask) {
        session.begin(device, groups.size());
        List<Block> held = new ArrayList<>();
        Object spare = null;
        for (int[] planes : groups) {
            Block block = compute(operation, planes, bounds, spare);
            if (mayRefusePixels()) {
                held.add(block);
            } else {
                block.store(bounds, mask);
                spare = block.output;
            }
        }
        held.forEach(block -> block.store(bounds, mask));
    }

    private Block compute(Operation now, int[] planes, Rectangle bounds, Object spare) {
        int width = image.getWidth(), height = image.getHeight(), axes = now.reach.length;
        Rectangle region = new Rectangle(bounds);
        region.grow(Math.min(now.reach[axes - 1], width), Math.min(now.reach[axes - 2], height));
        Block block = new Block(image, planes, volumes,
                                region.intersection(new Rectangle(width, height)), spare);
        session.run(context -> now.work.accept(context, block));
        session.advance();
        return block;
    }
}
