package io.secstream.crypto;

import io.secstream.crypto.internal.loader.NativeBackend;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/**
 * Where big-number arithmetic runs, in order of preference: the constant-time ones, fastest first,
 * and then the others, fastest first. All back ends give the same answers.
 */
public enum Backend {
  /** The C kernel on AVX-512 IFMA, eight numbers side by side. */
  IFMA("ifma", true),

  /** The C kernel on AVX2, four numbers side by side. */
  AVX2("avx2", true),
  /** The C kernel on the system's GMP library. */
  GMP("gmp", true),
  /** The C kernel on its own C11 code, which needs no library. */
  PORTABLE("portable", true),
  /** The C kernel on the system's libcrypto. Not constant-time. */
  OPENSSL("openssl", false),
  /** Plain Java, which runs anywhere. Not constant-time. */
  BIG_INTEGER("biginteger", false),
  /** The C kernel on a copy of BigDigits that the user has installed. Not constant-time. */
  BIG_DIGITS("bigdigits", false);

  private static final String PROPERTY = "secstream.backend";
  private static final String VARIABLE = "SECSTREAM_BACKEND";
  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private final String id;
  private final boolean constantTime;

  Backend(String id, boolean constantTime) {
    this.id = id;
    this.constantTime = constantTime;
  }

  /**
   * The back end named by the system property {@code secstream.backend}, else by the environment
   * variable {@code SECSTREAM_BACKEND}, else the first that is available.
   *
   * @throws BackendUnavailableException if the one that is named is unknown or cannot run here
   */
  public static Backend active() {
    return named(PROPERTY, System.getProperty(PROPERTY, ""))
        .or(() -> named(VARIABLE, System.getenv().getOrDefault(VARIABLE, "")))
        .orElseGet(Backend::preferred);
  }

  /** The back ends that this machine can run, in order of preference. */
  public static List<Backend> available() {
    return Arrays.stream(values()).filter(backend -> backend.obstacle().isEmpty()).toList();
  }

  /** The name by which this back end is forced, such as gmp. */
  public String id() {
    return id;
  }

  /** Whether secret exponents cause no secret-dependent branch or memory address. */
  public boolean constantTime() {
    return constantTime;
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

  /** Loads no library beyond the first that works. */
  private static Backend preferred() {
    Backend first =
        Arrays.stream(values())
            .filter(backend -> backend.obstacle().isEmpty())
            .findFirst()
            .orElseThrow();
    if (!first.constantTime && !WARNED.getAndSet(true)) {
      LoggerFactory.getLogger(Backend.class)
          .warn(
              "Big-number arithmetic runs on {}, which is much slower and not constant-time, since"
                  + " the C kernel is missing: {}. Install a C compiler and GMP, and build"
                  + " SecStream on this system.",
              first.id,
              PORTABLE.obstacle().orElseThrow());
    }
    return first;
  }

  private static List<String> ids(List<Backend> backends) {
    return backends.stream().map(Backend::id).toList();
  }
}
