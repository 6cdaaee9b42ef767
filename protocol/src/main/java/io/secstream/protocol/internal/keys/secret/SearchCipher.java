package io.secstream.protocol.internal.keys.secret;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.secstream.crypto.key.SecretBytes;
import io.secstream.crypto.key.Swp;
import io.secstream.protocol.internal.codec.SingleForms;
import io.secstream.protocol.internal.plan.Column;
import io.secstream.protocol.internal.value.Tokens;
import io.secstream.protocol.internal.value.Value;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;

/**
 * The {@code search} scheme for one column. It encrypts the digests of tokens, so that a token may
 * have any length and hold white space. The text cannot be read back. Thread-safe.
 */
public final class SearchCipher {
  private static final int DIGEST_BYTES = 16;

  private final Swp cipher;
  private final String delimiter;

  public SearchCipher(SecretBytes key, Column.Single column) {
    this.cipher = new Swp(key, SingleForms.SEARCH_CONSTRUCTION, SingleForms.SEARCH_WORD_BYTES);
    this.delimiter = requireNonNull(column.delimiter());
  }

  /** NULL has no tokens. */
  public byte[] encrypt(Value value) {
    String text = value instanceof Value.Text present ? present.value() : "";
    return cipher.encrypt(
        Tokens.of(text, delimiter).stream().map(SearchCipher::wordOf).collect(joining(" ")));
  }

  /** What finds the token in this key's ciphertexts. For NULL, which finds nothing, it is empty. */
  public byte[] searchToken(Value token) {
    return token instanceof Value.Text text
        ? cipher.searchToken(wordOf(text.value())).toBytes()
        : new byte[0];
  }

  private static String wordOf(String token) {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8));
      return Base64.getEncoder()
          .withoutPadding()
          .encodeToString(Arrays.copyOf(digest, DIGEST_BYTES));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
