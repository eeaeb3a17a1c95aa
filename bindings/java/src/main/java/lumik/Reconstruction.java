package lumik;

/** Grey-scale reconstruction, and what is built on it. {@code out} may be one of the inputs. */
public final class Reconstruction {
    public enum Connectivity {
        /** 8 neighbours, or 26 in a volume. */
        FULL,
        /** 4 neighbours, or 6 in a volume. */
        FACE
    }

    private enum Method { DILATION, EROSION }

    private final Call call;

    public Reconstruction() {
        this(new Call("reconstruct"));
    }

    private Reconstruction(Call call) {
        this.call = call;
    }

    /** By default FULL, but FACE for {@link #fillHoles}. */
    public Reconstruction connectivity(Connectivity connectivity) {
        return new Reconstruction(call.with("connectivity", connectivity));
    }

    /** Of one problem; any before them are a batch. By default all. */
    public Reconstruction axes(int count) {
        return new Reconstruction(call.with("axes", count));
    }

    /** For {@link #byDilation} and {@link #byErosion}; no limit by default. */
    public Reconstruction maxIterations(long count) {
        return new Reconstruction(call.with("max_iterations", count));
    }

    /** Grows the marker under the mask. */
    public Convergence byDilation(Context context, View marker, View mask, View out) {
        return reconstruct(context, Method.DILATION, marker, mask, out);
    }

    /** Shrinks the marker above the mask. */
    public Convergence byErosion(Context context, View marker, View mask, View out) {
        return reconstruct(context, Method.EROSION, marker, mask, out);
    }

    /** Raises every basin that does not reach the image's edge to where it would spill. */
    public void fillHoles(Context context, View image, View out) {
        context.run(on("fill_holes", image, out));
    }

    /** Cuts {@code h} off every peak, so that lower peaks vanish. */
    public void hMaxima(Context context, View image, double h, View out) {
        context.run(on("h_maxima", image, out).with("h", h));
    }

    /** The same for basins. */
    public void hMinima(Context context, View image, double h, View out) {
        context.run(on("h_minima", image, out).with("h", h));
    }

    private Call on(String operation, View image, View out) {
        return call.as(operation).with("image", image).withOutput("out", out);
    }

    private Convergence reconstruct(Context context, Method method, View marker, View mask,
                                    View out) {
        Call whole = call.with("method", method).with("marker", marker).with("mask", mask);
        return Convergence.run(context, whole.withOutput("out", out));
    }
}
