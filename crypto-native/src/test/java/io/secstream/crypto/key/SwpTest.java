package io.secstream.crypto.key;

import static io.secstream.crypto.SearchConstruction.A;
import static io.secstream.crypto.SearchConstruction.B;
import static io.secstream.crypto.SearchConstruction.C;
import static io.secstream.crypto.SearchConstruction.D;
import static io.secstream.crypto.evaluate.SearchPattern.anyOf;
import static io.secstream.crypto.evaluate.SearchPattern.anyText;
import static io.secstream.crypto.evaluate.SearchPattern.sequence;
import static io.secstream.crypto.testing.TestKeys.SEED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.crypto.CryptoException;
import io.secstream.crypto.InvalidCiphertextException;
import io.secstream.crypto.KeyMismatchException;
import io.secstream.crypto.PlaintextRangeException;
import io.secstream.crypto.SearchConstruction;
import io.secstream.crypto.evaluate.SearchCiphertext;
import io.secstream.crypto.evaluate.SearchPattern;
import io.secstream.crypto.evaluate.SearchToken;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SwpTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final String TEXT = " to be\tor not\r\nto  be ";

  private final Swp swp = new Swp(SEED, D, 7);

  @ParameterizedTest
  @EnumSource
  void onlyWholeTokensAreFound(SearchConstruction construction) {
    Swp key = new Swp(SEED, construction, 15);
    SearchCiphertext text = encrypt(key, TEXT + "größer");
    assertThat(tokens(key, "to be or not größer")).allMatch(text::contains);
    assertThat(tokens(key, "t no note To be\0 tobe")).noneMatch(text::contains);
    assertThat(tokens(key, "to")).noneMatch(encrypt(key, " ")::contains);
  }

  @ParameterizedTest
  @CsvSource({
    "A, false, false, false",
    "B, false, true, false",
    "C, true, false, false",
    "D, true, true, true"
  })
  void aConstructionAnswersItsOwnQuestionsAndRefusesTheRest(
      SearchConstruction construction, boolean counts, boolean starts, boolean all) {
    Swp key = new Swp(SEED, construction, 7);
    SearchCiphertext text = encrypt(key, TEXT);
    assertAnswer(counts, () -> text.count(key.searchToken("be")), 2);
    assertAnswer(counts, () -> text.count(key.searchToken("see")), 0);
    assertAnswer(starts, () -> text.startsWith(tokens(key, "to")), true);
    assertAnswer(starts, () -> text.startsWith(tokens(key, "be")), false);
    assertAnswer(all, () -> text.startsWith(tokens(key, "to be")), true);
    assertAnswer(all, () -> text.endsWith(tokens(key, "not to be")), true);
    assertAnswer(all, () -> text.endsWith(tokens(key, "not")), false);
    assertAnswer(all, () -> text.endsWith(tokens(key, "to to be or not to be")), false);
    assertAnswer(all, () -> text.matches(anyText()), true);
  }

  @Test
  void aConstructionKeepsOnlyWhatItNeeds() {
    assertThat(roundTrips(D)).containsExactly(List.of("to", "be", "or", "not", "to", "be"));
    assertThat(roundTrips(B)).containsExactly(List.of("to", "be", "or", "not"));
    assertThat(roundTrips(C))
        .hasSizeGreaterThan(5)
        .allSatisfy(
            kept ->
                assertThat(kept).containsExactlyInAnyOrder("to", "be", "or", "not", "to", "be"));
    assertThat(roundTrips(A))
        .hasSizeGreaterThan(5)
        .allSatisfy(kept -> assertThat(kept).containsExactlyInAnyOrder("to", "be", "or", "not"));
  }

  @Test
  void neitherRepeatsNorLengthsOfTokensShow() {
    byte[] one = swp.encrypt("a a");
    byte[] other = swp.encrypt("a a");
    assertThat(one).hasSize(26 + 2 * 24).hasSameSizeAs(swp.encrypt("longest b"));
    assertThat(
            List.of(
                HEX.formatHex(one, 26, 50),
                HEX.formatHex(one, 50, 74),
                HEX.formatHex(other, 26, 50)))
        .doesNotHaveDuplicates();
  }

  @Test
  void patternsAgreeWithRegularExpressions() {
    Random random = new Random(1);
    int matches = 0;
    for (int i = 0; i < 500; i++) {
      StringBuilder regex = new StringBuilder();
      SearchPattern pattern = randomPattern(random, 3, regex);
      List<String> words =
          random.ints(random.nextInt(5), 'a', 'c').mapToObj(Character::toString).toList();
      boolean expected = String.join("", words).matches(regex.toString());
      assertThat(encrypt(swp, String.join(" ", words)).matches(pattern))
          .as("%s in %s", regex, words)
          .isEqualTo(expected);
      matches += expected ? 1 : 0;
    }
    assertThat(matches).isBetween(100, 400);
  }

  @Test
  void aTokenOfAnotherKeyOrConstructionIsAnErrorNamingBoth() {
    SearchCiphertext empty = encrypt(swp, "");
    for (Swp other :
        List.of(new Swp(SEED.derive(32), D, 7), new Swp(SEED, C, 7), new Swp(SEED, D, 8))) {
      SearchToken token = other.searchToken("to");
      List<Runnable> questions =
          List.of(
              () -> empty.contains(token),
              () -> empty.count(token),
              () -> empty.endsWith(List.of(token)),
              () -> empty.matches(SearchPattern.of(token)));
      for (Runnable question : questions) {
        assertThatThrownBy(question::run)
            .isInstanceOf(KeyMismatchException.class)
            .hasMessageContainingAll(swp.toString(), other.toString());
      }
      assertThatThrownBy(() -> swp.decrypt(other.encrypt(TEXT)))
          .isInstanceOf(InvalidCiphertextException.class);
    }
  }

  @Test
  void whatDoesNotFitIsRefusedAndNeverCut() {
    for (String text :
        List.of("eighteen", "éééé", "a\ud83d", "a ".repeat(Swp.MAX_TOKENS + 1), "a b", "")) {
      assertThatThrownBy(() -> swp.searchToken(text)).isInstanceOf(PlaintextRangeException.class);
    }
    for (String text : List.of("a eighteen", "éééé", "a\ud83d", "a ".repeat(Swp.MAX_TOKENS + 1))) {
      assertThatThrownBy(() -> swp.encrypt(text)).isInstanceOf(PlaintextRangeException.class);
    }
    Swp widest = new Swp(SEED, D, 255);
    assertThat(widest.decrypt(widest.encrypt("x".repeat(255)))).containsExactly("x".repeat(255));
    assertThatThrownBy(() -> new Swp(SEED, D, 256)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void anyCutOrChangedByteIsRefused() {
    byte[] good = swp.encrypt("a b");
    byte[] dropped = Arrays.copyOf(good, good.length - 24);
    dropped[9] = 1;
    assertThatThrownBy(() -> swp.decrypt(dropped)).isInstanceOf(InvalidCiphertextException.class);
    for (int i = 0; i < good.length; i++) {
      byte[] changed = good.clone();
      changed[i] ^= 1;
      byte[] cut = Arrays.copyOf(good, i);
      byte[] cutToken = Arrays.copyOf(swp.searchToken("a").toBytes(), i % 64);
      List<Runnable> readers =
          List.of(
              () -> swp.decrypt(changed),
              () -> swp.decrypt(cut),
              () -> SearchCiphertext.parse(cut),
              () -> SearchToken.parse(cutToken));
      for (Runnable reader : readers) {
        assertThatThrownBy(reader::run).isInstanceOf(InvalidCiphertextException.class);
      }
    }
  }

  @Test
  void aNewerFormatAsksForAnUpgrade() {
    byte[] newer = swp.encrypt("a");
    newer[0] = 2;
    assertThatThrownBy(() -> SearchCiphertext.parse(newer)).hasMessageContaining("upgrade");
  }

  @Test
  void versionOneIsPinned() {
    byte[] text =
        HEX.parseHex(
            "01574407fed80bf900023b66cd131cdfa63392d2811e1e4bf194"
                + "2738d36cb11497ec983a41f8b47b376afe68fb8f248e22f8"
                + "1b1ad920a5bfebc89fd4d9ae8460083a4e845be92a44f5b0");
    byte[] token =
        HEX.parseHex(
            "01544407fed80bf92bb062d8079a924c05857c23078f163a0908d0485e016ff2"
                + "bb28dfd5afbcb9f95e4135fce0d7911ccf866a367fb7ff4d946411891376c818");
    assertThat(swp.decrypt(text)).containsExactly("low", "fuel");
    assertThat(swp.searchToken("fuel").toBytes()).isEqualTo(token);
    assertThat(SearchCiphertext.parse(text).endsWith(List.of(SearchToken.parse(token)))).isTrue();
  }

  private SearchPattern randomPattern(Random random, int depth, StringBuilder regex) {
    int kind = random.nextInt(depth == 0 ? 3 : 8);
    if (kind < 3) {
      String atom = List.of("a", "b", ".*").get(kind);
      regex.append(atom);
      return kind == 2 ? anyText() : SearchPattern.of(swp.searchToken(atom));
    }
    SearchPattern left = randomPattern(random, depth - 1, regex.append("("));
    SearchPattern right = randomPattern(random, depth - 1, regex.append(kind < 5 ? "|" : ""));
    regex.append(")");
    return kind < 5 ? anyOf(left, right) : sequence(left, right);
  }

  private static List<List<String>> roundTrips(SearchConstruction construction) {
    Swp key = new Swp(SEED, construction, 7);
    return Stream.generate(() -> key.decrypt(key.encrypt(TEXT))).limit(50).distinct().toList();
  }

  private static void assertAnswer(boolean able, Supplier<Object> question, Object answer) {
    if (able) {
      assertThat(question.get()).isEqualTo(answer);
    } else {
      assertThatThrownBy(question::get)
          .isInstanceOf(CryptoException.class)
          .hasMessageContaining("cannot");
    }
  }

  private static SearchCiphertext encrypt(Swp key, String text) {
    return SearchCiphertext.parse(key.encrypt(text));
  }

  private static List<SearchToken> tokens(Swp key, String words) {
    return Arrays.stream(words.split(" ")).map(key::searchToken).toList();
  }
}
