package io.secstream.cli.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * Who may use a relay: a browser that has opened a link from the operator's terminal. Thread-safe.
 *
 * <p>Browsers send a cookie to every port of its host, and other users may listen on loopback. So
 * the cookie is tied to a secret path, which their servers cannot make a browser ask for.
 */
final class SignIn {
  private static final String COOKIE = "secstream-console";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final String path = "/" + secret(12) + "/";
  private final String cookie = COOKIE + "=" + secret(32);
  private String code = secret(16);

  /** Under which all pages lie. */
  String path() {
    return path;
  }

  /** The one code that signs a browser in now. */
  synchronized String code() {
    return code;
  }

  /** For the right code, gives the header that sets the cookie, and makes the next code. */
  synchronized Optional<String> spend(String given) {
    if (!matches(code, given)) {
      return Optional.empty();
    }
    code = secret(16);
    return Optional.of(cookie + "; Path=" + path + "; HttpOnly; SameSite=Lax");
  }

  boolean admits(String askedPath, List<String> cookieHeaders) {
    return matches(path, askedPath.substring(0, Math.min(askedPath.length(), path.length())))
        && cookieHeaders.stream()
            .flatMap(header -> Arrays.stream(header.split(";", -1)))
            .anyMatch(given -> matches(cookie, given.strip()));
  }

  private static boolean matches(String secret, String given) {
    return MessageDigest.isEqual(secret.getBytes(UTF_8), given.getBytes(UTF_8));
  }

  private static String secret(int bytes) {
    byte[] random = new byte[bytes];
    RANDOM.nextBytes(random);
    return HexFormat.of().formatHex(random);
  }
}
