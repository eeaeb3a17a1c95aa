package lumik;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

/** The native library, which lies in the jar and is loaded when it is first needed. */
public final class Library {
    private static final String PLATFORM =
        (System.getProperty("os.name") + "-" + System.getProperty("os.arch"))
            .toLowerCase(Locale.ROOT);
    private static final String PROBLEM = tryToLoad();

    private Library() {}

    /** Why the native library cannot be loaded; empty where it can. */
    public static Optional<String> problem() {
        return Optional.ofNullable(PROBLEM);
    }

    /** The version of the native library. */
    public static String version() {
        require();
        return Native.text(Native.version());
    }

    static void require() {
        if (PROBLEM != null)
            throw new UnsatisfiedLinkError("lumik cannot load its native library: " + PROBLEM);
    }

    private static String tryToLoad() {
        try {
            // Once loaded, this copy answers to the name that the second library asks for.
            load("libopenmp.so");
            return load("liblumik_jni.so") ? null : "this jar has none for " + PLATFORM;
        } catch (IOException e) {
            return "it cannot be unpacked into java.io.tmpdir: " + e;
        } catch (LinkageError | SecurityException e) {
            return String.valueOf(e.getMessage());
        }
    }

    private static boolean load(String name) throws IOException {
        try (InputStream packed = Library.class.getResourceAsStream(PLATFORM + "/" + name)) {
            if (packed == null)
                return false;
            Path folder = Files.createTempDirectory("lumik"), file = folder.resolve(name);
            try {
                Files.copy(packed, file);
                System.load(file.toAbsolutePath().toString());
                return true;
            } finally {
                Files.deleteIfExists(file);
                Files.delete(folder);
            }
        }
    }
}
