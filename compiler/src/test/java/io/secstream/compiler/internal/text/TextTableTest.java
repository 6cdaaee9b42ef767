package io.secstream.compiler.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TextTableTest {
  @Test
  void numbersAlignRightAndWideCharactersCountTwice() {
    List<List<String>> rows =
        List.of(
            List.of("冷蔵庫", "-15.00", "a\nb"), List.of("e\u0301", "3", "7"), List.of("x", "", ""));
    assertThat(TextTable.render(List.of("name", "kw", "note"), rows).lines())
        .containsExactly(
            "name        kw  note",
            "------  ------  ----",
            "冷蔵庫  -15.00  a\\nb",
            "e\u0301            3  7",
            "x");
  }

  @Test
  void titledTableWrapsWideCharactersByTheirCells() {
    List<List<String>> rows = List.of(List.of("名前", "冷".repeat(50)), List.of("a\nb", "\033"));
    assertThat(TextTable.titled("Fields", rows).lines())
        .containsExactly(
            "Fields", "  名前  " + "冷".repeat(46), "        冷冷冷冷", "  a     \\u001B", "  b");
  }

  @Test
  void nothingInATextCanSteerTheTerminal() {
    String rightToLeftOverride = Character.toString(0x202E);
    assertThat(TerminalText.printable("\033[31mü\r\t\233" + rightToLeftOverride))
        .isEqualTo("\\u001B[31mü\\r\\t\\u009B\\u202E");
  }
}
