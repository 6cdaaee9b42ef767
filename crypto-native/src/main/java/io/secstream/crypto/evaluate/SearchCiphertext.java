package io.secstream.crypto.evaluate;

import io.secstream.crypto.CryptoException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.SearchConstruction;
import io.secstream.crypto.internal.format.SearchHeader;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An encrypted text in which search tokens can be found without a secret key. Immutable.
 *
 * <p>By itself it reveals how many tokens it keeps. A search token reveals which of its blocks hold
 * that token. A block matches a wrong token once in 2⁶⁴ times; a damaged block matches nothing.
 *
 * <p>A token of another key throws {@link KeyMismatchException}, and a question that the {@link
 * SearchConstruction} cannot answer throws {@link CryptoException}.
 */
public final class SearchCiphertext {
  private final byte[] bytes;
  private final SearchHeader header;
  private final int size;

  private SearchCiphertext(byte[] bytes) {
    this.bytes = bytes;
    this.header = SearchHeader.read(bytes, SearchHeader.TEXT);
    this.size = header.blocksIn(bytes);
  }

  /**
   * Reads the wire form.
   *
   * @throws io.secstream.crypto.InvalidCiphertextException if the bytes are no searchable
   *     ciphertext
   */
  public static SearchCiphertext parse(byte[] bytes) {
    return new SearchCiphertext(bytes.clone());
  }

  /** The wire form, which {@link #parse} reads. */
  public byte[] toBytes() {
    return bytes.clone();
  }

  public SearchConstruction construction() {
    return header.construction();
  }

  /** How many tokens it keeps. */
  public int size() {
    return size;
  }

  /** Whether the token occurs. Every construction can tell. */
  public boolean contains(SearchToken token) {
    requireKeyOf(token);
    return IntStream.range(0, size).anyMatch(at -> holds(token, at));
  }

  /** How often the token occurs. Needs construction C or D. */
  public int count(SearchToken token) {
    require(construction().keepsRepeats(), "count a token; use C or D");
    requireKeyOf(token);
    return (int) IntStream.range(0, size).filter(at -> holds(token, at)).count();
  }

  /**
   * Whether the text begins with these tokens. Needs construction D, or B for a single token: B
   * keeps "a a b" as "a b", so a longer prefix would match wrongly.
   */
  public boolean startsWith(List<SearchToken> prefix) {
    require(construction().keepsOrder(), "match a prefix; use B or D");
    require(
        construction().keepsRepeats() || prefix.size() <= 1,
        "match a prefix of several tokens; use D");
    return holdsAll(prefix, 0);
  }

  /** Whether the text ends with these tokens. Needs construction D. */
  public boolean endsWith(List<SearchToken> suffix) {
    require(construction() == SearchConstruction.D, "match a suffix; use D");
    return holdsAll(suffix, size - suffix.size());
  }

  /** Whether the pattern matches the whole text. Needs construction D. */
  public boolean matches(SearchPattern pattern) {
    require(construction() == SearchConstruction.D, "match a pattern; use D");
    return pattern.matchesAllOf(this);
  }

  @Override
  public String toString() {
    return "ciphertext of " + header;
  }

  void requireKeyOf(SearchToken token) {
    if (!token.header().equals(header)) {
      throw new KeyMismatchException("Cannot look for a %s in a %s".formatted(token, this));
    }
  }

  boolean holds(SearchToken token, int at) {
    return at >= 0 && at < size && token.isIn(bytes, at);
  }

  private boolean holdsAll(List<SearchToken> tokens, int from) {
    tokens.forEach(this::requireKeyOf);
    return IntStream.range(0, tokens.size()).allMatch(i -> holds(tokens.get(i), from + i));
  }

  private void require(boolean able, String question) {
    if (!able) {
      throw new CryptoException("Search construction " + construction() + " cannot " + question);
    }
  }
}
