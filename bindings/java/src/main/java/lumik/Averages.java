package lumik;

/** The averages of a cycle over its valid pixels; NaN where there are none. */
public final class Averages {
    static final int FIELDS = 14;

    public final double mean, amplitude;
    /** That of the average phasor. */
    public final double phase;
    /** Amplitude / mean, so bright pixels weigh more. */
    public final double modulation;
    /** The average phasor. */
    public final double real, imaginary;
    /** The average phasor over the mean. */
    public final double g, s;
    /** Metres and seconds; NaN without a frequency. */
    public final double distance, lifetime, modulationLifetime;
    /** Each pixel of the mask is counted once. */
    public final long valid, saturated, weak;

    Averages(Results results) {
        mean = results.real();
        amplitude = results.real();
        phase = results.real();
        modulation = results.real();
        real = results.real();
        imaginary = results.real();
        g = results.real();
        s = results.real();
        distance = results.real();
        lifetime = results.real();
        modulationLifetime = results.real();
        valid = results.integer();
        saturated = results.integer();
        weak = results.integer();
    }
}
