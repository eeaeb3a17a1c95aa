package lumik;

/** Where work runs. */
public enum Device {
    CPU,
    /** Pixels go to the GPU and back. Without a GPU, calls throw a {@link DeviceException}. */
    CUDA,
    /** The GPU if there is one and the trip pays, else the CPU. */
    AUTO
}
