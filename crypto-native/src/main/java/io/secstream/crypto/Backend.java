package io.secstream.crypto;

import io.secstream.crypto.internal.loader.NativeBackend;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/** Where big-number arithmetic runs, fastest first. All back ends give the same answers. */
public enum Backend {
  /** The C kernel on AVX-512 IFMA, eight numbers side by side. */
  IFMA("ifma"),
  /** The C kernel on the system's GMP library. */
  GMP("gmp"),
  /** Plain Java, which runs anywhere. */
  BIG_INTEGER("biginteger");

  private static final String PROPERTY = "secstream.backend";
  private static final String VARIABLE = "SECSTREAM_BACKEND";
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private final String id;

  Backend(String id) {
    this.id = id;
  }

  /**
   * The back end named by the system property {@code secstream.backend}, else by the environment
   * variable {@code SECSTREAM_BACKEND}, else the fastest that is available.
   *
   * @throws BackendUnavailableException if the one that is named is unknown or cannot run here
   */
  public static Backend active() {
    return named(PROPERTY, System.getProperty(PROPERTY, ""))
        .or(() -> named(VARIABLE, System.getenv().getOrDefault(VARIABLE, "")))
        .orElseGet(Backend::fastest);
  }

  /** The back ends that this machine can run, fastest first. */
  public static List<Backend> available() {
    return Arrays.stream(values()).filter(backend -> backend.obstacle().isEmpty()).toList();
  }

  /** The name by which this back end is forced: ifma, gmp or biginteger. */
  public String id() {
    return id;
  }

  /** Whether secret exponents cause no secret-dependent branch or memory address. */
  public boolean constantTime() {
    return this != BIG_INTEGER;
  }

  /**
   * Does nothing if this back end can run here.
   *
   * @throws BackendUnavailableException with the reason, if it cannot
   */
  public void requireAvailable() {
    Optional<String> obstacle = obstacle();
    if (obstacle.isPresent()) {
      throw new BackendUnavailableException(
          "The back end %s cannot run here: %s. Unset %s and %s, or choose one of %s"
              .formatted(id, obstacle.get(), VARIABLE, PROPERTY, ids(available())));
    }
  }

  private Optional<String> obstacle() {
    return this == BIG_INTEGER ? Optional.empty() : NativeBackend.named(id).obstacle();
  }

  private static Optional<Backend> named(String setting, String value) {
    if (value.isBlank()) {
      return Optional.empty();
    }
    for (Backend backend : values()) {
      if (backend.id.equals(value.strip().toLowerCase(Locale.ROOT))) {
        backend.requireAvailable();
        return Optional.of(backend);
      }
    }
    throw new BackendUnavailableException(
        "%s is '%s', which is no back end; choose one of %s"
            .formatted(setting, value, ids(List.of(values()))));
  }

  private static Backend fastest() {
    Backend fastest = available().get(0);
    if (fastest == BIG_INTEGER && !WARNED.getAndSet(true)) {
      LoggerFactory.getLogger(Backend.class)
          .warn(
              "Paillier runs on BigInteger, which is much slower and not constant-time (ifma: {};"
                  + " gmp: {}). Install a C compiler and GMP, and build SecStream on this system.",
              IFMA.obstacle().orElseThrow(),
              GMP.obstacle().orElseThrow());
    }
    return fastest;
  }

  private static List<String> ids(List<Backend> backends) {
    return backends.stream().map(Backend::id).toList();
  }
}
