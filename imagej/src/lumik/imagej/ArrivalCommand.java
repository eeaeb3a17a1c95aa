package lumik.imagej;

import ij.ImagePlus;
import ij.ImageStack;
import ij.gui.PointRoi;
import ij.gui.Roi;
import ij.plugin.filter.PlugInFilter;
import java.awt.Point;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import lumik.Device;
import lumik.Eikonal;
import lumik.View;

/** When a front from the selection reaches each pixel, whose value is its speed. */
final class ArrivalCommand {
    private ArrivalCommand() {}

    static void run(Session session, ImagePlus image, boolean volumes) {
        List<int[]> all = volumes ? Stacks.volumes(image) : null;
        int width = image.getWidth(), height = image.getHeight(), area = width * height;
        int[] shape =
            volumes ? new int[] {image.getNSlices(), height, width} : new int[] {height, width};
        byte[] sources = sources(image, volumes);

        Form form = new Form(session.title, image);
        form.dialog.addMessage("Pixel values are speeds, in " + image.getCalibration().getUnits() +
                               " per unit of time.\nThe front starts at the selection.");
        Supplier<Integer> order = form.choice("Order", Arrays.asList(1, 2), String::valueOf, 1);
        Supplier<Double> limit =
            form.number("Limit", 0, "(a time; 0 for none)", 0, Double.MAX_VALUE);
        Supplier<Device> device = form.device();
        if (!form.show(order, limit, device))
            return;
        List<int[]> groups = volumes ? all : Stacks.askForPlanes(image, PlugInFilter.NO_CHANGES);
        if (groups.isEmpty())
            return;

        Eikonal job = new Eikonal()
                          .mask(View.of(sources, shape))
                          .spacing(Stacks.spacing(image, volumes))
                          .order(order.get())
                          .limit(limit.get() > 0 ? limit.get() : Double.POSITIVE_INFINITY);
        boolean whole = volumes || groups.size() > 1;
        ImageStack result = new ImageStack(width, height, whole ? image.getStackSize() : 1);
        float[] times = new float[sources.length];
        session.begin(device.get(), groups.size());
        for (int[] planes : groups) {
            View speed = Stacks.view(gather(image, planes), shape);
            session.run(context -> job.apply(context, speed, View.of(times, shape)));
            for (int z = 0; z < planes.length; z++)
                result.setPixels(Arrays.copyOfRange(times, z * area, (z + 1) * area),
                                 whole ? planes[z] : 1);
            session.advance();
        }
        Stacks
            .derive(image, "Arrival times", result,
                    whole ? Stacks.dimensions(image) : new int[] {1, 1, 1})
            .show();
    }

    private static Object gather(ImagePlus image, int[] planes) {
        int area = image.getWidth() * image.getHeight();
        Object all = null;
        for (int z = 0; z < planes.length; z++) {
            Object plane = Stacks.measured(image, planes[z]);
            if (all == null)
                all = Stacks.allocate(plane, (double)area * planes.length);
            System.arraycopy(plane, 0, all, z * area, area);
        }
        return all;
    }

    /** A selection lies in the shown slice, but points may each have a slice of their own. */
    private static byte[] sources(ImagePlus image, boolean volumes) {
        Roi roi = image.getRoi();
        Command.require(roi != null, "select where the front starts: points, a line or an area");
        int width = image.getWidth(), height = image.getHeight(), area = width * height;
        int shown = volumes ? image.getZ() - 1 : 0;
        byte[] sources =
            (byte[])Stacks.allocate(new byte[0], (double)area * (volumes ? image.getNSlices() : 1));
        if (roi.isArea())
            System.arraycopy(Stacks.selected(image), 0, sources, shown * area, area);
        Point[] points = roi.isArea() ? new Point[0] : roi.getContainedPoints();
        for (int i = 0; i < points.length; i++) {
            int plane = roi instanceof PointRoi ? ((PointRoi)roi).getPointPosition(i) : 0;
            boolean placed = plane > 0 && plane <= image.getStackSize();
            int z = volumes && placed ? image.convertIndexToPosition(plane)[1] - 1 : shown;
            Point at = points[i];
            if (at.x >= 0 && at.x < width && at.y >= 0 && at.y < height &&
                (volumes || !placed || plane == image.getCurrentSlice()))
                sources[z * area + at.y * width + at.x] = 1;
        }
        for (byte source : sources)
            if (source != 0)
                return sources;
        throw new IllegalArgumentException("the selection holds no pixel of this slice");
    }
}
