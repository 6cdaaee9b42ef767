package io.secstream.crypto.evaluate;

import io.secstream.crypto.internal.format.SearchHeader;
import io.secstream.crypto.internal.primitive.Hmac;
import java.util.Arrays;

/**
 * What the key's owner hands out to let others find one token. Immutable.
 *
 * <p>It hides the token, but finds it in every ciphertext of its key, past and future, and the same
 * token always gives the same bytes.
 */
public final class SearchToken {
  private final byte[] bytes;
  private final SearchHeader header;
  private final Hmac check;

  private SearchToken(byte[] bytes, SearchHeader header) {
    this.bytes = bytes;
    this.header = header;
    this.check = new Hmac(Arrays.copyOfRange(bytes, bytes.length - Hmac.BYTES, bytes.length));
  }

  /**
   * Reads the wire form.
   *
   * @throws io.secstream.crypto.InvalidCiphertextException if the bytes are no search token
   */
  public static SearchToken parse(byte[] bytes) {
    byte[] copy = bytes.clone();
    SearchHeader header = SearchHeader.read(copy, SearchHeader.TOKEN);
    if (copy.length != header.searchTokenBytes()) {
      throw SearchHeader.refusal(SearchHeader.TOKEN, "its length does not fit its header");
    }
    return new SearchToken(copy, header);
  }

  /** The wire form, which {@link #parse} reads. */
  public byte[] toBytes() {
    return bytes.clone();
  }

  @Override
  public String toString() {
    return "search token of " + header;
  }

  SearchHeader header() {
    return header;
  }

  /** Taking this token out of its own block leaves a random string and that string's check. */
  boolean isIn(byte[] ciphertext, int block) {
    int offset = header.offsetOf(block);
    byte[] rest = new byte[header.blockBytes()];
    for (int i = 0; i < rest.length; i++) {
      rest[i] = (byte) (ciphertext[offset + i] ^ bytes[SearchHeader.BYTES + i]);
    }
    byte[] expected = check.of(Arrays.copyOf(rest, header.leftBytes()));
    return Arrays.equals(
        rest, header.leftBytes(), rest.length, expected, 0, SearchHeader.CHECK_BYTES);
  }
}
