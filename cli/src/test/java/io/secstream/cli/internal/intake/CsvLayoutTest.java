package io.secstream.cli.internal.intake;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.schema.FileColumn;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLayoutTest extends IntakeFixture {
  private static final List<String> BOTH = List.of("a|" + T0 + "|1.500", "b|" + T1 + "|2.000");

  private List<String> readWithTimes(String text) {
    return read(text.replace("T1", T1).replace("T0", T0));
  }

  private void numberColumns() {
    meter = meter.withColumn(column(1));
    time = time.withColumn(column(2));
    value = value.withColumn(column(3));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "meter,ts,kw\na,T0,1.5\nb,T1,2",
        "meter,ts,kw\r\na,T0,1.5\r\nb,T1,2\r\n",
        "meter,ts,kw\ra,T0,1.5\rb,T1,2\r",
        "meter;ts;kw\na;T0;1,5\nb;T1;2\n",
        "meter,ts,ｋｗ\na,T0,１．５\nb,T1,2\n",
        "meter|ts|kw\na|T0|1.5\nb|T1|2\n",
        "meter ts kw\na T0 1.5\nb T1 2\n",
        "Readings of May\n  meter   ts  kw\n      a   T0 1,5  \n      b   T1   2\n",
        "note meter ts kw\n\"\"  a  T0 1.5\n\"x  y\" \"b\" \"T1\" 2\n",
        "meter ts kw\na 2024-05-01 10:00:00 1.5\nb 2024-05-01 10:01 AM 2\n",
        "meter  ts  kw  a note\na  1 May 2024 10:00  1.5  x y z\nb  1 May 2024 10:01  2  x\n",
        "meter\tts\tkw\n\"a\"\tT0\t\"1.5\"\nb\tT1\t2\n",
        "\"meter\",\"ts\",\"kw\"\n\"a\",\"T0\",\"1.5\"\n\"b\",\"T1\",\"2\"\n",
        " Meter , TS ,kW\u00A0\n a\0 , T0 , \"1.5\" \nb,T1,2\n",
        "kw,note,ts,meter\n1.5,x,T0,a\n2,,T1,b\n",
        "meter,ts,kw,,\na,T0,1.5,,\nb,T1,2\n,,,,\n,,,,\n",
        "\n\nmeter,ts,kw\n  \na,T0,1.5\n,,\nb,T1,2\n\n",
        "Readings, May \"24\n\nExported,T0,\nmeter,ts,kw\na,T0,1.5\nb,T1,2\n",
        "\"Unclosed title\nmeter,ts,kw\na,T0,1.5\nb,T1,2\n",
        "sep=;\nmeter;ts;kw;a, b, c, d, e\na;T0;1.5;\nb;T1;2;\n",
        "meter,ts,kw,\"two\nlines\"\na,T0,1.5,\"x,\ny\"\nb,T1,2,\n"
      })
  void theSameTableGivesTheSameReadingsHoweverItIsLaidOut(String text) {
    assertThat(readWithTimes(text)).isEqualTo(BOTH);
    assertThat(rejections).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,T0,1.5\nb,T1,2\n",
        " a  T0 1,5\n b  T1   2\n",
        "who when mean power\na T0 1.5\nb T1 2\n",
        "a;T0;1,5;1,1;2,2;3,3\nb;T1;2;1,1;2,2;3,3\n",
        "who,when,power\na,T0,1.5\nb,T1,2\n",
        "Readings\n\nwho\twhen\tpower\na\tT0\t1.5\nb\tT1\t2\n",
        "Readings,,\nwho,when,power\na,T0,1.5\nb,T1,2\n"
      })
  void numberedColumnsNeedNoHeader(String text) {
    numberColumns();
    assertThat(readWithTimes(text)).isEqualTo(BOTH);
    assertThat(rejections).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"x,soon,3", "x,2024-02-30,", "x,,n/a", "x,T0", "x,T0,1,5"})
  void aBadFirstRowIsNotTakenForAHeader(String row) {
    numberColumns();
    assertThat(readWithTimes(row + "\na,T0,1.5\nb,T1,2\n")).isEqualTo(BOTH);
    assertThat(rejectedLines()).containsExactly(1L);
  }

  @Test
  void aHeaderAboveNumberedColumnsSaysHowWideARowIs() {
    numberColumns();
    assertThat(readWithTimes("who,when,power\nx,T0,1,5\nx,T0,2,5\nb,T1,2\n")).hasSize(1);
    assertThat(rejectedLines()).containsExactly(2L, 3L);
  }

  @Test
  void betweenSpacesAMissingCellRejectsItsRowAndShiftsNothing() {
    assertThat(readWithTimes("meter ts kw volts\na T0 1.5 230\nx T0     230\nb T1 2 230\n"))
        .isEqualTo(BOTH);
    assertThat(onlyReason()).contains("3 of 4 cells");
  }

  @Test
  void betweenSpacesANumberedTimeMustListAllItsColumns() {
    String text = "2024-05-01 10:00:00 a 1.5\n2024-05-01 10:01:00 b 2\n";
    meter = meter.withColumn(column(3));
    value = value.withColumn(column(4));
    time = time.withColumn(column(1));
    assertThat(refusal(() -> read(text))).contains("`column` to [1, 2]");
    time = time.withColumn(FileColumn.numbered(List.of(1, 2)));
    assertThat(read(text)).isEqualTo(BOTH);
  }

  @Test
  void spacesWithinCellsDoNotMakeThemTheSeparator() {
    assertThat(refusal(() -> readWithTimes("meter ; ts ; kw max\na ; T0 ; 1 2\n")))
        .contains("no column named 'kw'");
    time = time.withColumn(column(1));
    meter = meter.withColumn(column(2));
    value = value.withColumn(column(3));
    assertThat(read("2024-05-01 10:00, a, 1.5\n2024-05-01 10:01, b, 2\n")).isEqualTo(BOTH);
  }

  @Test
  void namesAndNumbersMayBeMixed() {
    meter = meter.withColumn(FileColumn.named(List.of("site", "unit")));
    value = value.withColumn(column(4));
    assertThat(readWithTimes("unit,site,ts,\n7,north,T0,2\n"))
        .containsExactly("north 7|" + T0 + "|2.000");
  }

  @Test
  void aMissingColumnIsNamedWithThoseFoundAndASuggestion() {
    assertThat(refusal(() -> readWithTimes("Title\nmetre;ts;kw (avg)\na;T0;1\n")))
        .startsWith("in.csv, line 2:")
        .contains("'meter' (did you mean 'metre'?)", "'kw' (did you mean 'kw (avg)'?)")
        .contains("found 'metre', 'ts', 'kw (avg)'", "`column`");
  }

  @Test
  void anUnknownSeparatorIsNamedAsTheCause() {
    assertThat(refusal(() -> readWithTimes("meter~ts~kw\na~T0~1\n")))
        .contains("commas, semicolons, tabs, bars or spaces");
  }

  @Test
  void aColumnNumberBeyondTheFileIsRefused() {
    numberColumns();
    assertThat(refusal(() -> readWithTimes("a,T0\n"))).contains("'kw' is in column 3", "only 2");
  }

  @Test
  void twoHeadersForOneFieldAreRefusedButNotForAnUnusedColumn() {
    assertThat(refusal(() -> readWithTimes("meter,ts,kw,KW\na,T0,1,2\n")))
        .contains("columns 3 and 4");
    assertThat(readWithTimes("meter,ts,kw,x,x\na,T0,1,2,3\n")).hasSize(1);
  }

  @Test
  void aHeaderAloneGivesNoReadings() {
    assertThat(read("meter,ts,kw\n")).isEmpty();
    assertThat(rejections).isEmpty();
  }

  @Test
  void dataAboveTheHeaderIsRejectedAndNotDropped() {
    assertThat(readWithTimes("x,T0,9\nmeter,ts,kw\na,T0,1.5\nb,T1,2\n")).isEqualTo(BOTH);
    assertThat(onlyReason()).contains("above the header");
  }

  @Test
  void joinedFilesMustKeepTheirColumnsInPlace() {
    assertThat(readWithTimes("meter,ts,kw\na,T0,1.5\n\uFEFFmeter,ts,kw\nb,T1,2\n")).isEqualTo(BOTH);
    assertThat(onlyReason()).contains("repeats the header");
    assertThat(refusal(() -> readWithTimes("meter,ts,kw\n1,T0,2\nkw,ts,meter\n2,T1,1\n")))
        .contains("line 3", "second header");
  }
}
