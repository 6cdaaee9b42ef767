package io.secstream.crypto.evaluate;

import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;

/**
 * A regular expression over whole tokens, for construction D. {@code disk .* (full|failed)} is
 *
 * <pre>{@code
 * sequence(of(disk), anyText(), anyOf(of(full), of(failed)))
 * }</pre>
 *
 * <p>Matching never backtracks: it tries each of the pattern's tokens at most once in each place.
 */
public final class SearchPattern {
  /**
   * From the places where a match may start to those where it may end. Place i precedes token i.
   */
  private final BiFunction<SearchCiphertext, BitSet, BitSet> step;

  private SearchPattern(BiFunction<SearchCiphertext, BitSet, BitSet> step) {
    this.step = step;
  }

  /** Just this token. */
  public static SearchPattern of(SearchToken token) {
    return new SearchPattern(
        (text, starts) -> {
          text.requireKeyOf(token);
          BitSet ends = new BitSet();
          starts.stream().filter(at -> text.holds(token, at)).forEach(at -> ends.set(at + 1));
          return ends;
        });
  }

  /** Any number of tokens, or none. */
  public static SearchPattern anyText() {
    return new SearchPattern(
        (text, starts) -> {
          BitSet ends = new BitSet();
          if (!starts.isEmpty()) {
            ends.set(starts.nextSetBit(0), text.size() + 1);
          }
          return ends;
        });
  }

  /** Each part, straight after the one before. */
  public static SearchPattern sequence(SearchPattern... parts) {
    List<SearchPattern> copy = List.of(parts);
    return new SearchPattern(
        (text, starts) -> {
          BitSet places = starts;
          for (SearchPattern part : copy) {
            places = part.step.apply(text, places);
          }
          return places;
        });
  }

  /** Any one of the choices. */
  public static SearchPattern anyOf(SearchPattern... choices) {
    List<SearchPattern> copy = List.of(choices);
    return new SearchPattern(
        (text, starts) -> {
          BitSet ends = new BitSet();
          copy.forEach(choice -> ends.or(choice.step.apply(text, starts)));
          return ends;
        });
  }

  boolean matchesAllOf(SearchCiphertext text) {
    BitSet start = new BitSet();
    start.set(0);
    return step.apply(text, start).get(text.size());
  }
}
