package io.secstream.crypto.internal.loader;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A back end of the C kernel, loaded from the class path, or the reason why it is not. */
public final class NativeBackend {
  private static final String KERNEL = "secstream";
  private static final String DIRECTORY = "/io/secstream/crypto/native/";

  /** The others have a library each, so that a machine without theirs still loads the kernel. */
  private static final Set<String> INSIDE_KERNEL = Set.of("ifma", "avx2", "portable");

  private static final Map<String, NativeBackend> BACKENDS = new ConcurrentHashMap<>();

  private final @Nullable Pointer handle;
  private final @Nullable String obstacle;

  private NativeBackend(@Nullable Pointer handle, @Nullable String obstacle) {
    this.handle = handle;
    this.obstacle = obstacle;
  }

  /** Tries to load the back end once, and remembers the outcome. */
  public static NativeBackend named(String id) {
    return BACKENDS.computeIfAbsent(id, NativeBackend::open);
  }

  /** Binds a class's native methods to the kernel. Some back end must have loaded. */
  public static void bind(Class<?> nativeMethods) {
    Native.register(nativeMethods, library(KERNEL));
  }

  /** Why the back end cannot run, if it cannot. */
  public Optional<String> obstacle() {
    return Optional.ofNullable(obstacle);
  }

  /** The kernel's {@code ss_backend}, for a back end without an obstacle. */
  public Pointer handle() {
    return Objects.requireNonNull(handle, obstacle);
  }

  private static NativeBackend open(String id) {
    try {
      library(KERNEL);
      Pointer handle = find(library(INSIDE_KERNEL.contains(id) ? KERNEL : KERNEL + "-" + id), id);
      return new NativeBackend(handle, handle == null ? "this machine lacks what it needs" : null);
    } catch (LinkageError e) {
      // The dynamic linker's own words come in the first lines; JNA then lists where it looked.
      return new NativeBackend(
          null, String.valueOf(e.getMessage()).lines().limit(2).collect(Collectors.joining(" ")));
    }
  }

  private static @Nullable Pointer find(NativeLibrary library, String id) {
    try {
      return library.getFunction("ss_backend_" + id).invokePointer(new Object[0]);
    } catch (UnsatisfiedLinkError e) {
      throw new LinkageError("it was not built for " + Platform.RESOURCE_PREFIX, e);
    }
  }

  private static NativeLibrary library(String name) {
    return NativeLibraries.of(
        DIRECTORY + Platform.RESOURCE_PREFIX + "/" + System.mapLibraryName(name));
  }
}
