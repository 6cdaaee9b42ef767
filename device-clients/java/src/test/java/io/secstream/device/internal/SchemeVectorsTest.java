package io.secstream.device.internal;

import static io.secstream.device.internal.VectorColumn.hex;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.crypto.IntegerRange;
import io.secstream.crypto.key.Ff1Integers;
import io.secstream.crypto.key.Ff1Text;
import io.secstream.crypto.key.SecretBytes;
import io.secstream.protocol.internal.plan.Scheme;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds Java to the file to which the C library's tests hold C. */
class SchemeVectorsTest {
  private static final Path VECTORS = Path.of("../c/test/schemes/vectors.txt");

  /**
   * A column, with the plaintext and the ciphertext of each of its readings, as the file has them.
   */
  private record Pinned(VectorColumn column, List<String> plaintexts, List<String> ciphertexts) {}

  private static final List<Pinned> COLUMNS = new ArrayList<>();
  private static final List<String> MADE = new ArrayList<>();

  @BeforeAll
  static void encryptEveryVector() throws IOException, GeneralSecurityException {
    for (String paragraph : Files.readString(VECTORS).split("\n\n", -1)) {
      List<String> lines = paragraph.lines().toList();
      MADE.add(
          String.join(
              "\n",
              lines.contains("begin")
                  ? column(lines)
                  : lines.stream().map(SchemeVectorsTest::ff1).toList()));
    }
    Files.writeString(Path.of("target/vectors.txt"), String.join("\n\n", MADE) + "\n");
  }

  @Test
  void javaGivesTheBytesOfEveryVector() throws IOException {
    assertThat(String.join("\n\n", MADE).lines())
        .containsExactlyElementsOf(Files.readAllLines(VECTORS));
  }

  @Test
  void everySchemeThatHasAKeyHasVectors() {
    assertThat(COLUMNS.stream().map(pinned -> pinned.column().scheme()))
        .containsAll(Stream.of(Scheme.values()).filter(Scheme::hasKey).toList());
  }

  @Test
  void minusNinetyNineAndNineMakeMinusNinetyUnderEveryAdditiveScheme() {
    List<Pinned> additive =
        COLUMNS.stream()
            .filter(
                pinned ->
                    pinned.column().sum().isPresent()
                        && Collections.indexOfSubList(pinned.plaintexts(), List.of("9d", "09"))
                            == 0)
            .toList();

    assertThat(additive.stream().map(pinned -> pinned.column().scheme()))
        .contains(
            Scheme.PAILLIER,
            Scheme.PAILLIER_3072,
            Scheme.PAILLIER_SUBGROUP,
            Scheme.SAHE,
            Scheme.EC_ELGAMAL);
    for (Pinned pinned : additive) {
      List<String> terms = pinned.ciphertexts();
      assertThat(pinned.column().sum().orElseThrow().of(hex(terms.get(0)), hex(terms.get(1))))
          .isEqualTo(-90);
    }
  }

  @Test
  void numbersThatBeginWithZeroOrASignBitHaveTheSameWidth() {
    Pinned paillier = COLUMNS.get(0);

    assertThat(paillier.plaintexts()).contains("80", "0080", "ffffff80", "0000007f");
    assertThat(paillier.ciphertexts())
        .allMatch(ciphertext -> hex(ciphertext).length == 128)
        .anyMatch(ciphertext -> hex(ciphertext)[0] == 0)
        .anyMatch(ciphertext -> hex(ciphertext)[0] < 0);
  }

  private static List<String> column(List<String> lines) throws GeneralSecurityException {
    Map<String, String> fields = new HashMap<>();
    lines.stream()
        .map(line -> line.split(" ", 2))
        .filter(words -> words.length == 2)
        .forEach(words -> fields.put(words[0], words[1]));
    String[] title = requireNonNull(fields.get("column")).split(" ", -1);
    VectorColumn column = new VectorColumn(title[0], Integer.parseInt(title[1]), fields);
    Pinned pinned = new Pinned(column, new ArrayList<>(), new ArrayList<>());
    COLUMNS.add(pinned);
    List<String> made = new ArrayList<>();
    for (String line : lines) {
      String[] words = line.split(" ", -1);
      if (words[0].equals("reading")) {
        pinned.plaintexts().add(words[2]);
        pinned.ciphertexts().add(words[4]);
        byte[] plain = words[2].equals("null") ? null : hex(words[2]);
        made.add(ending(line, column.encrypt(Long.parseLong(words[1]), plain, hex(words[3]))));
      } else {
        made.add(words[0].equals("key") ? ending(line, column.key()) : line);
      }
    }
    return made;
  }

  private static String ff1(String line) {
    String[] words = line.split(" ", -1);
    if (words[0].equals("ff1")) {
      // In ISO 8859-1 each byte is the code point of the same number.
      String alphabet =
          new String(
              IntStream.range(0, Integer.parseInt(words[1])).toArray(),
              0,
              Integer.parseInt(words[1]));
      Ff1Text cipher = new Ff1Text(SecretBytes.copyOf(hex(words[2])), alphabet);
      return ending(
          line,
          cipher
              .encrypt(new String(hex(words[4]), StandardCharsets.ISO_8859_1), hex(words[3]))
              .getBytes(StandardCharsets.ISO_8859_1));
    }
    if (words[0].equals("ff1-integer")) {
      IntegerRange range =
          new IntegerRange(new BigInteger(hex(words[3])), new BigInteger(hex(words[4])));
      Ff1Integers cipher = new Ff1Integers(SecretBytes.copyOf(hex(words[1])), range);
      return ending(
          line, cipher.encrypt(new BigInteger(hex(words[5])), hex(words[2])).toByteArray());
    }
    return line;
  }

  /** The line with another last word. */
  private static String ending(String line, byte[] bytes) {
    return line.substring(0, line.lastIndexOf(' ') + 1) + HexFormat.of().formatHex(bytes);
  }
}
