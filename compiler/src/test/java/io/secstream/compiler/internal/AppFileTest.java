package io.secstream.compiler.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.secstream.api.SecTopology;
import io.secstream.compiler.internal.appfile.AppFile;
import io.secstream.compiler.internal.diagnostic.InvalidAppException;
import io.secstream.protocol.internal.plan.Plan;
import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import io.secstream.schema.FileColumn;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AppFileTest {
  private static final String APP =
      """
      name: billing
      streams:
        readings:
          device: meter
          time: ts
          lateness: 5m
          fields:
            kw: {type: decimal, scale: 3}
            ts: {type: timestamp}
            meter: {type: string}
      queries:
        hourly: |
          SELECT SUM(kw)
          FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '1' HOUR))
          GROUP BY window_start
      """;

  @TempDir Path folder;

  @Test
  void whatIsLeftOutGetsItsDefaultAndFieldsKeepTheirOrder() throws IOException {
    SecTopology app = load(APP.replace("device: meter", "")).topology();
    StreamSchema stream = app.streams().get(0);

    assertThat(app.timezone()).isEqualTo(ZoneOffset.UTC);
    assertThat(stream.device()).isEmpty();
    assertThat(stream.corrections()).isZero();
    assertThat(stream.fields()).extracting(Field::name).containsExactly("kw", "ts", "meter");
    assertThat(stream.fields()).extracting(Field::sensitivity).containsOnly(Sensitivity.HIGH);
  }

  @Test
  void numbersAndWordsAreReadFromTheirText() throws IOException {
    Field number =
        field("{type: decimal, scale: 18, min: -1e2, max: 12345678901234567.000000000000000001}");
    Field words = field("{type: enum, values: [no, 010, 1.10, null, true]}");

    assertThat(number.min().orElseThrow()).isEqualByComparingTo("-100");
    assertThat(number.max().orElseThrow()).isEqualTo("12345678901234567.000000000000000001");
    assertThat(words.values()).containsExactly("no", "010", "1.10", "null", "true");
  }

  @Test
  void aFieldSaysHowFilesHoldIt() throws IOException {
    FileColumn time =
        field(
                "{type: timestamp, missing: [-200.0, ''], format: dd/MM/yyyy HH.mm, column: [Date, '2']}")
            .column();

    assertThat(time.names()).containsExactly("Date", "2");
    assertThat(time.format()).contains("dd/MM/yyyy HH.mm");
    assertThat(time.missing()).containsExactly("-200.0", "");
    assertThat(field("{type: boolean, column: 4}").column().numbers()).containsExactly(4);
    assertThat(field("{type: int, decimal_mark: comma, column: 2}").column().decimalMark())
        .contains(FileColumn.DecimalMark.COMMA);
    assertThat(field("{type: timestamp, missing: x, clock_change: after}").column().clockChange())
        .contains(FileColumn.ClockChange.AFTER);
    assertThat(field("{type: string, max_length: 8}").maxLengthBytes()).isEqualTo(8);
  }

  @ParameterizedTest
  @CsvSource({"0s, PT0S", "500ms, PT0.5S", "5m, PT5M", "1h, PT1H", "7d, P7D"})
  void aDurationIsANumberAndAUnit(String written, Duration meant) throws IOException {
    String app = APP.replace("5m", written + "\n    corrections: " + written);
    StreamSchema stream = load(app).topology().streams().get(0);

    assertThat(List.of(stream.lateness(), stream.corrections())).containsOnly(meant);
  }

  @Test
  void aByteOrderMarkAndWindowsLineEndsChangeNothing() throws IOException {
    assertThat(compile("\uFEFF" + APP.replace("\n", "\r\n"))).isEqualTo(compile(APP));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
  void utf16IsReadAsPowerShellWritesIt(String charset) throws IOException {
    byte[] bytes = ("\uFEFF# Küche\r\n" + APP).getBytes(charset);
    AppFile app = AppFile.load(Files.write(folder.resolve("wide.yaml"), bytes));

    assertThat(TopologyCompiler.compile(app, CompileOptions.defaults()).plan())
        .isEqualTo(compile(APP));
  }

  @Test
  void keysAndKeywordsMayBeInAnyCase() throws IOException {
    String lower =
        APP.replace("queries:", "timezone: Europe/Berlin\nqueries:")
            .replace("{type: string}", "{type: string, sensitivity: low, unique: false}")
            .replace("hourly: |", "hourly:\n   emit: every 1h\n   sql: |");
    String upper =
        Pattern.compile("streams|fields|type|decimal|low|false|every 1h|Europe.Berlin|sql|time: ts")
            .matcher(lower)
            .replaceAll(word -> word.group().toUpperCase(Locale.ROOT));

    assertThat(compile(upper)).isEqualTo(compile(lower));
    assertThat(refusal(APP.replace("type: decimal, scale", "type: int, SCALE")))
        .contains("'SCALE' does not fit the type int");
  }

  @Test
  void aQueryMayBeAMapAndAnAliasMayRepeatAField() throws IOException {
    String asMap = APP.replace("hourly: |", "hourly:\n   emit: on-close\n   sql: |");
    String aliased = APP.replace("{type: string}", "&text {type: string}\n      room: *text");

    assertThat(compile(asMap)).isEqualTo(compile(APP));
    assertThat(load(aliased).topology().streams().get(0).fields().get(3).type())
        .isEqualTo(FieldType.STRING);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          {type: int, sensitivty: low}   | 23 | unknown key 'sensitivty'; did you mean 'sensitivity'?
          {type: int, sensitivity: lo}   | 36 | unknown sensitivity 'lo'; did you mean 'low'?
          {type: int, sensitivity: }     | 35 | 'sensitivity' has no value
          {type: float}                  | 18 | unknown type 'float'; use one of int, decimal,
          {min: 0}                       | 7  | 'kw' needs 'type'
          int                            | 11 | field 'kw' must be a map
          {type: decimal}                | 7  | 'kw' needs 'scale'
          {type: enum}                   | 7  | 'kw' needs 'values'
          {type: enum, values: [a, a]}   | 7  | field 'kw': an enum's values must differ
          {type: decimal, scale: 1.5}    | 34 | 'scale' must be a whole number, not '1.5'
          {type: int, min: 0, min: 1}    | 31 | 'min' is given twice in 'kw'
          {type: int, min: 2, max: 1}    | 36 | field 'kw': min is above max
          {type: int, min: 0.5}          | 28 | field 'kw': min has more decimals
          {type: int, max: 1e9999}       | 28 | field 'kw': max may have at most 38 digits
          {type: int, max: .inf}         | 28 | 'max' must be a number
          {type: int, max: [1]}          | 28 | 'max' must be a single value, not a list
          {type: int, scale: 2}          | 23 | 'scale' does not fit the type int
          {type: string, min: 2}         | 26 | 'min' does not fit the type string
          {type: int, max_length: 2}     | 23 | 'max_length' does not fit the type int
          {type: string, values: [a]}    | 26 | 'values' does not fit the type string
          {type: int, format: yyyy}      | 23 | 'format' does not fit the type int
          {type: timestamp, format: bb}  | 37 | 'bb' is not a date and time pattern
          {type: int, column: 0}         | 31 | columns are numbered from 1
          {type: int, column: 9999999999} | 31 | 'column' is too large
          {type: int, column: [a, 2]}    | 31 | 'column' mixes names and numbers
          {type: int, as: metre + 1}     | 27 | field 'kw': there is no field 'metre' here; did you mean 'meter'?
          {type: int, as: meter}         | 27 | field 'kw': the field needs a number, but gets text
          {type: enum, values: [a], as: "'b'"} | 42 | field 'kw': 'b' is no value of this enum
          {type: int, as: kw + 1}        | 27 | field 'kw': 'kw' is derived only later
          {type: int, as: 1, column: 2}  | 38 | a field with 'as' is not read from a file
          {type: int, unique: ture}      | 31 | unknown value 'ture'; did you mean 'true'?
          {type: composite, parts: []}   | 36 | 'parts' must be a map
          {<<: {type: int}}              | 12 | the merge key '<<' is not supported in this version
          {type: !!str int}              | 18 | YAML tags are not read
          {type: int]                    | 21 | this is not valid YAML
          *unknown                       | 11 | this is not valid YAML
          """)
  void aWrongFieldIsRefusedAtItsPlace(String settings, int column, String message) {
    assertThat(refusal(APP.replace("{type: decimal, scale: 3}", settings)))
        .startsWith(":8:" + column + ": " + message);
  }

  /** A slash in the replacement stands for a new line. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          name: billing | ~~                   | :1:1: the app needs 'name'
          billing       | my app               | :1:7: the app's name 'my app' must be
          queries:      | querys:              | :11:1: unknown key 'querys'; did you mean 'queries'?
          queries:      | tables: {}/queries:  | :11:9: 'tables' is empty
          queries:      | timezone: utx/queries: | :11:11: unknown time zone 'utx'; did you mean 'UTC'?
          5m            | 5M                   | :6:15: 'lateness' must be a duration such as 0s
          queries:      | Name: other/queries: | :11:1: 'Name' is given twice in the app
          queries:      | ---/queries:         | :11:1: a second document starts here
          readings:     | my readings:         | :3:3: stream 'my readings': a name is
          lateness: 5m  | ~~                   | :3:3: 'readings' needs 'lateness'
          5m            | 5                    | :6:15: 'lateness' must be a duration such as 0s
          5m            | 99999d               | :6:15: stream 'readings': lateness must be from zero
          time: ts      | time: tss            | :5:11: unknown field 'tss'; did you mean 'ts'?
          time: ts      | time: kw             | :8:7: stream 'readings': the time field 'kw' must be
          device: meter | device: ts           | :3:3: 'ts' cannot be both the device and the time
          device: meter | device: kw           | :8:7: stream 'readings': the device field 'kw' must
          hourly:       | readings:            | :12:3: two of the streams, tables, queries
          hourly:       | hourly:/   emit: every 0m/   sql:  | :13:10: the period of 'emit' must be from
          hourly:       | hourly:/   emit: on_close/   sql:  | :13:10: unknown emit mode 'on_close'; did
          """)
  void aWrongAppIsRefusedAtItsPlace(String right, String wrong, String message) {
    assertThat(refusal(APP.replace(right, wrong.replace('/', '\n')))).startsWith(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"|", ">-", "| # SELECT window_start", ""})
  void aMistakeInSqlGetsItsPlaceInTheFileInAnyStyle(String style) {
    String app = APP.replace("window_start", "window_start, metre").replace("|", style);

    assertThat(refusal("# 𠮷\n" + app))
        .isEqualTo(":16:28: query 'hourly': there is no field 'metre' here; did you mean 'meter'?");
  }

  @Test
  void aMistakeInQuotedSqlGetsItsPlaceDespiteEscapes() {
    String start = APP.substring(0, APP.indexOf('|'));

    assertThat(refusal(start + "'SELECT ''a'' FROM readingz'")).startsWith(":12:30: ");
    assertThat(refusal(start + "\"SELECT \\\"a\\\"\\nFROM readingz\"")).startsWith(":12:31: ");
  }

  /** An underscore in the replacement stands for a no-break space. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name: billing | name:_billing | 1:6
          '    time:'   | ____time:     | 5:1
          scale: 3      | scale:_3      | 8:33
          """)
  void aNoBreakSpaceIsNamedAsTheCause(String right, String wrong, String place) {
    assertThat(refusal(APP.replace(right, wrong.replace('_', '\u00A0'))))
        .contains("U+00A0 at " + place + ",");
  }

  @Test
  void aNoBreakSpaceDoesNoHarmInSqlCommentsOrQuotedText() throws IOException {
    String app =
        "# note:\u00A0pasted\n"
            + APP.replace("SUM(kw)", "SUM(kw)\u00A0AS\u202F\"all\u00A0kw\"")
                .replace("scale: 3", "scale: 3, column: 'P:\u00A0kW'");

    assertThat(compile(app).resultColumns().get("hourly")).containsExactly("all\u00A0kw");
    assertThat(refusal(app.replace("queries", "querys"))).doesNotContain("U+00A0");
  }

  @Test
  void curlyQuotesInSqlAreNamed() {
    assertThat(refusal(APP.replace("'1'", "‘1’"))).contains("this is a curly quote");
  }

  @Test
  void aColonWithoutItsSpaceIsNamed() {
    assertThat(refusal(APP.replace("scale: 3", "scale:3")))
        .endsWith("unknown key 'scale:3'; put a space after the colon");
  }

  @Test
  void sizeNestingAndAliasesAreLimited() {
    assertThat(refusal(APP + "#".repeat(1 << 20))).contains("at most 1 MiB");
    assertThat(refusal("[".repeat(50_000))).contains("nests more than 16 levels");
    assertThat(refusal("[&a [x]" + ", *a".repeat(201) + "]")).contains("at most 200 aliases");
    assertThat(refusal(APP.replace("{type: string}", "&a {type: composite, parts: {b: *a}}")))
        .contains("stands within what it repeats");
    StringBuilder laughs = new StringBuilder("- &a0 [x]\n");
    for (int i = 1; i <= 20; i++) {
      laughs.append("- &a" + i + " [" + ("*a" + (i - 1) + ",").repeat(9) + "]\n");
    }
    assertThat(refusal(laughs.toString())).contains("with its aliases written out");
  }

  @Test
  void aFileThatHoldsNoAppIsRefused() throws IOException {
    Path latin = Files.write(folder.resolve("latin.yaml"), new byte[] {'#', (byte) 0xE9, '\n'});

    assertThat(refusal("# nothing\n")).contains("the file is empty");
    assertThat(refusal("meter,ts,kw\n")).contains("the app must be a map");
    assertThat(refusal("name: a\nstreams: {}")).contains("'streams' is empty");
    assertThat(refusal("name: a\n\0")).startsWith(":2:1: YAML does not allow the character U+0000");
    assertThatThrownBy(() -> AppFile.load(latin)).hasMessageContaining("not UTF-8");
    assertThatThrownBy(() -> AppFile.load(folder)).hasMessageContaining("this is a directory");
    assertThatThrownBy(() -> AppFile.load(folder.resolve("absent")))
        .hasMessageContaining("no such file");
  }

  @Test
  void theAppOfTheReferenceRunsTheQueriesOfTheReference() throws IOException {
    String app = examples("app-file.md", "yaml").get(0);
    List<String> queries = examples("sql.md", "sql");
    StringBuilder whole = new StringBuilder(app);
    for (int i = 0; i < queries.size(); i++) {
      whole.append("  example").append(i).append(": |\n").append(queries.get(i).indent(4));
    }

    assertThat(compile(whole.toString()).resultColumns()).containsKeys("hourly", "example0");
  }

  private static List<String> examples(String page, String language) throws IOException {
    return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
        .matcher(Files.readString(Path.of("..", "docs", page)))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private Field field(String settings) throws IOException {
    String app = APP.replace("{type: decimal, scale: 3}", settings);
    return load(app).topology().streams().get(0).fields().get(0);
  }

  private AppFile load(String text) throws IOException {
    return AppFile.load(Files.writeString(folder.resolve("app.yaml"), text));
  }

  private Plan compile(String text) throws IOException {
    return TopologyCompiler.compile(load(text), CompileOptions.defaults()).plan();
  }

  /** The message, less the file's name with which it must start. */
  private String refusal(String text) {
    String file = folder.resolve("app.yaml").toString();
    String message = assertThrows(InvalidAppException.class, () -> compile(text)).getMessage();
    assertThat(message).startsWith(file);
    return message.substring(file.length());
  }
}
