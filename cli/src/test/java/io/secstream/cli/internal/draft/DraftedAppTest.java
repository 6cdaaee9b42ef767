package io.secstream.cli.internal.draft;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.secstream.cli.internal.app.LoadedApp;
import io.secstream.cli.internal.intake.Input;
import io.secstream.cli.internal.intake.Reading;
import io.secstream.cli.internal.intake.SortedReadings;
import io.secstream.compiler.internal.CompileOptions;
import io.secstream.schema.Field;
import io.secstream.schema.FieldType;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DraftedAppTest {
  private static final String T0 = "2024-05-01T10:00:00Z";
  private static final String T1 = "2024-05-01T10:01:00Z";

  @TempDir Path directory;
  private Path sample;
  private DraftedApp draft;
  private LoadedApp app;

  private StreamSchema draft(String text) throws IOException {
    sample = Files.writeString(directory.resolve("May 2024.csv"), withTimes(text));
    draft = DraftedApp.from(sample);
    Path file = Files.writeString(directory.resolve("app.yaml"), draft.yaml());
    app = LoadedApp.load(file.toString(), CompileOptions.defaults());
    return app.topology().streams().get(0);
  }

  private static String withTimes(String text) {
    return text.replaceAll("\\bT0\\b", T0).replaceAll("\\bT1\\b", T1);
  }

  /** The field for a column named x with these cells, which spaces part. */
  private Field fieldFor(String cells) throws IOException {
    StringBuilder text = new StringBuilder("ts;x\n");
    long second = 1_714_557_600;
    for (String cell : cells.split(" ", -1)) {
      text.append(second++).append(';').append(cell).append('\n');
    }
    return draft(text.toString()).fields().get(1);
  }

  /** The sample as a run of the draft reads it, with the reasons for rejected rows among it. */
  private List<String> readings() {
    Input input =
        new Input(app.topology().streams().get(0), app.plan().contract("readings"), "in", sample);
    List<String> rows = new ArrayList<>();
    try (SortedReadings readings =
        SortedReadings.load(
            List.of(input),
            ZoneOffset.UTC,
            directory,
            bad -> rows.add(bad.reason()),
            count -> {})) {
      for (Reading reading : readings) {
        rows.add(
            reading.values().stream()
                .map(value -> value.toText(ZoneOffset.UTC))
                .collect(Collectors.joining("|")));
      }
    }
    return rows;
  }

  private String notes() {
    return String.join("\n", draft.notes());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "meter,ts,kw\na,T0,1234.5\nb,T1,2\n",
        "sep=;\nZähler-Id;Zeit;kW\na;T0;1.234,5\na;T0;\nb;T1;2\nb;T1;\n",
        "Report,,\nExported,T0,\n\nDevice,When,Power (kW),,\n a , T0 ,\"1,234.5\",,\nb,T1,2,,\n,,,,\n",
        "kw\tsensor name\tDate\tTime\n1234.5\ta\t1 May 2024\t10:00 AM\n2\tb\t1 May 2024\t10:01 AM\n",
        "meter ts kw\na 2024-05-01 10:00:00 1234.5\nb 2024-05-01 10:01:00 2\n",
        "node,year,month,day,hour,minute,kw\na,2024,5,1,10,0,1234.5\nb,2024,5,1,10,1,2\n",
        "meter;Date;Time;kw\na;01.05.2024;10.00.00;1234,5\nb;01.05.2024;10.01.00;2\n",
        "meter|stamp|kw\na|1714557600000|1234.5\nb|1714557660000|2\n",
        """
        {"deviceId": "a", "t": 1714557600, "tags": [1], "data": {"kw": 1234.5}}
        {"data": {"kw": 2, "volts": null}, "deviceId": "b", "t": 1714557660}
        """
      })
  void theDraftReadsItsSampleHoweverThatIsLaidOut(String text) throws IOException {
    StreamSchema stream = draft(text);

    assertThat(readings().stream().filter(row -> !row.endsWith("|")))
        .containsExactly("a|" + T0 + "|1234.5", "b|" + T1 + "|2.0");
    assertThat(stream.device()).contains(stream.fields().get(0));
    assertThat(stream.fields())
        .extracting(Field::sensitivity)
        .containsExactly(Sensitivity.LOW, Sensitivity.HIGH, Sensitivity.HIGH);
    assertThat(notes()).contains("rejects none");
  }

  @Test
  void withoutAHeaderFieldsGoByNumberAndTheDeviceIsWhatPartsRowsOfOneTime() throws IOException {
    StreamSchema stream = draft("ok,a,T0,1\nok,b,T0,2\nok,a,T1,3\nok,b,T1,4\n");

    assertThat(stream.fields())
        .extracting(Field::name)
        .containsExactly("device", "ts", "column_1", "column_4");
    assertThat(readings()).hasSize(4).startsWith("a|" + T0 + "|ok|1");
    assertThat(notes()).contains("no header");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Id       | 2022484408 2026352035 2022484408 2026352035 | true
          sensor   | 1 2 1 2                                     | true
          meter_no | 7 8 9 10                                    | true
          id       | 1 2 3 4                                     | false
          meter    | 1001 1002 1005 1009                         | false
          sensor_1 | 5 6 5 6                                     | false
          room     | hall hall hall attic                        | false
          """)
  void aDeviceIsToldFromRowNumbersAndMeasurements(String header, String cells, boolean isDevice)
      throws IOException {
    StringBuilder text = new StringBuilder(header + ",time\n");
    int minute = 0;
    for (String cell : cells.split(" ", -1)) {
      text.append(cell + ",2024-05-01 10:0" + minute++ + "\n");
    }

    assertThat(draft(text.toString()).device().isPresent()).isEqualTo(isDevice);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 2 7                 | {type: int, min: -100, max: 100}
          12,5 -556,25          | {type: decimal, scale: 2, min: -10000, max: 10000}
          0.30000000000000004 1 | {type: decimal, scale: 9, min: -100, max: 100}
          1.5e3 2e-2            | {type: decimal, scale: 2, min: -100000, max: 100000}
          1 n/a NaN             | {type: int, min: -100, max: 100, missing: [NaN, "n/a"]}
          007 120               | {type: string}
          NA DE FR              | {type: string}
          N N                   | {type: string}
          Yes no                | {type: boolean}
          2024-05-01 2024-06-01 | {type: timestamp}
          """)
  void aColumnGetsItsTypeAndARoundRange(String cells, String settings) throws IOException {
    assertThat(fieldFor(cells).sensitivity()).isEqualTo(Sensitivity.HIGH);
    assertThat(draft.yaml()).contains("x:  " + settings + "\n");
    assertThat(notes()).contains("rejects none");
  }

  @ParameterizedTest
  @CsvSource({"1 (2) 3-, (2)", "12kW 13kW, 12kW", "$5 $7, $5"})
  void numbersThatMustStayTextAreNamed(String cells, String example) throws IOException {
    assertThat(fieldFor(cells).type()).isEqualTo(FieldType.STRING);
    assertThat(notes()).contains("'" + example + "' in 'x' is no plain number");
  }

  @Test
  void longTextGetsRoomToGrow() throws IOException {
    assertThat(fieldFor("a " + "é".repeat(50)).maxLengthBytes()).isEqualTo(256);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 1479 -200 -200      | -200       | ''
          -1,9 44,6 -200,0 -200 | -200       | ''
          1 5 -9999 -999 9999   | -9999 -999 9999 | ''
          3 20 65535            | 65535      | ''
          2 1479 -200           | ''         | -200
          -190 300 -200 -200    | ''         | -200
          3 20 -1 -1            | ''         | -1
          700 998 999 999       | ''         | 999
          -5 -1 -1 99 120       | ''         | ''
          0 0 0 1000 1000       | ''         | ''
          """)
  void aNumberIsAMarkOnlyIfItLooksSoAndLiesApartAndTheUserIsToldEitherWay(
      String cells, String taken, String suspect) throws IOException {
    assertThat(String.join(" ", fieldFor(cells).column().missing())).isEqualTo(taken);
    for (String told : List.of(notes(), draft.yaml())) {
      assertThat(told.contains(taken.replace(" ", " or ") + " is taken to mean no value"))
          .isEqualTo(!taken.isEmpty());
      assertThat(told.contains(suspect + " is taken as a value")).isEqualTo(!suspect.isEmpty());
    }
  }

  @Test
  void aDeadSensorGetsTheMarkOfTheOthersAndAMarkDoesNotWidenARange() throws IOException {
    StreamSchema stream = draft("ts,a,b\nT0,-200,-200\nT0,-200,-200\nT1,5,-200\n");

    assertThat(readings()).containsExactly(T0 + "||", T0 + "||", T1 + "|5|");
    assertThat(stream.fields().get(1).min().orElseThrow()).isEqualByComparingTo("-100");
  }

  @Test
  void headersStayTextAndBecomeNamesThatSqlTakes() throws IOException {
    String headers =
        "from;time;PT08.S1(CO);null;전력;2024;window_start;kw;KW;;n;"
            + "\"a\"\": {b} #\\ ');\n--\u001B[2J\u202E\uDB40\uDC01\"";
    String values = ";1".repeat(10) + "\n";
    StreamSchema stream =
        draft(headers + "\na;T0" + values + "b;T0" + values + "a;T1" + values + "b;T1" + values);

    assertThat(stream.fields().stream().map(Field::name).collect(Collectors.joining(" ")))
        .isEqualTo("from time pt08_s1_co null 전력 c_2024 window_start_2 kw kw_2 column_10 n a_b_2j");
    assertThat(readings()).hasSize(4).startsWith("a|" + T0 + "|1".repeat(10));
    assertThat(app.plan().resultColumns().get("hourly"))
        .contains("from", "n_2", "total_pt08_s1_co", "mean_null", "total_전력");
    assertThat(draft.yaml()).doesNotContain("\u001B", "\u202E");
  }

  @Test
  void theWindowHoldsSeveralReadingsAndIsSummedInTheCloud() throws IOException {
    draft("meter,ts,lat,kw\na,T0,1.5,1\na,2024-05-01T11:00:00Z,1.5,2\n");

    assertThat(app.topology().name()).isEqualTo("may-2024");
    assertThat(app.plan().resultColumns().get("daily"))
        .containsExactly("window_start", "meter", "n", "total_kw", "mean_kw");
    assertThat(app.compilation().explanation().toJson())
        .contains("\"paillier\"")
        .doesNotContain("\"random\"");
  }

  @Test
  void aLoggersTitleAndUnitsAreNeitherHeaderNorData() throws IOException {
    StreamSchema stream = draft("TOA5,site,logger,7\nstamp,battery,air\nTS,V,C\nT0,12.5,3\n");

    assertThat(stream.fields()).extracting(Field::name).containsExactly("stamp", "battery", "air");
    assertThat(readings()).hasSize(2).endsWith(T0 + "|12.5|3");
    assertThat(notes()).contains("rejects 1 row. The first is on line 3");
  }

  @Test
  void aNamedMeasurementIsNoDeviceThoughItPartsRowsOfOneTime() throws IOException {
    assertThat(draft("ts,temp\nT0,20\nT0,21\nT1,20\nT1,21\n").device()).isEmpty();
  }

  @Test
  void pointsMayPartADateOrATimeOfDay() throws IOException {
    draft("Datum;Zeit;kw\n3.05.24;10.05.01;1\n13.05.24;10.05.02;2\n");
    assertThat(readings()).containsExactly("2024-05-03T10:05:01Z|1", "2024-05-13T10:05:02Z|2");

    StreamSchema stream = draft("start;end;kw\n" + "13.05.13;14.05.14;1\n".repeat(2));
    assertThat(stream.fields()).extracting(Field::name).containsExactly("start", "end", "kw");
    assertThat(notes()).contains("No time of day");
    assertThat(app.plan().resultColumns()).containsOnlyKeys("daily");
  }

  @Test
  void whatTheReaderCannotTellIsNotGuessed() throws IOException {
    StreamSchema stream = draft("ts;kw\n01/05/2024;1,234\n02/05/2024;7\n");

    assertThat(stream.time().column().format()).isEmpty();
    assertThat(stream.fields().get(1).type()).isEqualTo(FieldType.DECIMAL);
    assertThat(notes()).contains("'d/M/yyyy'", "Check kw: '1,234' may have", "needs a change");
  }

  @Test
  void rowsThatARunWouldRejectAreCounted() throws IOException {
    draft("ts,kw,spare\n" + "T0,1,\n".repeat(4) + "T1,twelve,\n");

    assertThat(notes())
        .contains("reads 4 rows, and rejects 1 row. The first is on line 6: kw: 'twelve'")
        .contains("no value for it: 'spare'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          meter,kw/a,1/b,2      | no column of times, which a stream needs; found 'meter', 'kw'
          time,kw/10:00,1       | no column of times
          a,1/b,2               | found column 1, column 2
          meter,ts,kw           | no whole row of data
          {}                    | no whole row of data
          ''                    | no rows
          """)
  void aSampleThatGivesNoStreamIsRefusedWithTheCause(String lines, String message) {
    assertThatThrownBy(() -> draft(lines.replace('/', '\n'))).hasMessageContaining(message);
  }
}
