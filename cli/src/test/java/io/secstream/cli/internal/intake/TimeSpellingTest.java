package io.secstream.cli.internal.intake;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.schema.FileColumn;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeSpellingTest extends IntakeFixture {
  @BeforeEach
  void liveInBerlin() {
    zone = ZoneId.of("Europe/Berlin");
  }

  private void useFormat(String pattern) {
    time = time.withColumn(FileColumn.byFieldName().withFormat(pattern));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2024-05-01T10:00:00Z                  | 2024-05-01T10:00:00Z
          2024-05-01t10:00z                     | 2024-05-01T10:00:00Z
          2024-05-01 12:00:00                   | 2024-05-01T10:00:00Z
          2024/05/01 9:05                       | 2024-05-01T07:05:00Z
          2024-05-01 15:30:00 +0530             | 2024-05-01T10:00:00Z
          2024-05-01 07:00:00-03                | 2024-05-01T10:00:00Z
          2024-05-01 10:00:00 UTC               | 2024-05-01T10:00:00Z
          2024-05-01T11:00+01:00[Europe/London] | 2024-05-01T10:00:00Z
          20240501T100000Z                      | 2024-05-01T10:00:00Z
          2024-05-01T10:00:59.9999999Z          | 2024-05-01T10:00:59.999Z
          2024-05-01T10:00:00,5Z                | 2024-05-01T10:00:00.5Z
          2024-05-01T24:00:00Z                  | 2024-05-02T00:00:00Z
          2024-02-29                            | 2024-02-28T23:00:00Z
          2024-10-27T02:30:00+01:00             | 2024-10-27T01:30:00Z
          1714557600                            | 2024-05-01T10:00:00Z
          1714557600.2509                       | 2024-05-01T10:00:00.25Z
          1.7145576e9                           | 2024-05-01T10:00:00Z
          1714557600250                         | 2024-05-01T10:00:00.25Z
          1714557600250999                      | 2024-05-01T10:00:00.25Z
          1714557600250999999                   | 2024-05-01T10:00:00.25Z
          -30                                   | 1969-12-31T23:59:30Z
          -0.0001                               | 1969-12-31T23:59:59.999Z
          -315619200000                         | 1960-01-01T00:00:00Z
          """)
  void isoAndEpochTimesNeedNoFormat(String cell, String expected) {
    assertThat(times(cell)).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2024-02-30 10:00:00       | no real date
          2024-05-01 24:30:00       | no real date
          2024-05-01T10:00:00+25:00 | no real date
          2024-05-01 10:03asdf      | `format`
          2024-05-01 10:0           | `format`
          2024-05-01 13:00:00 PM    | from 1 to 12
          2024-05-01 10.30          | `format`
          2024-05-01 10:00 CST      | write an offset
          Thu, 1 May 2024 10:00     | wrong day of the week
          1 Mai 2024                | `format`
          May 1 10:00               | `format`
          1 May 10:00               | `format`
          1 May 10:00:00            | `format`
          1-May-55                  | century
          13/13/2024                | no real date
          01/05/2024                | `format`
          20240501                  | 'yyyyMMdd'
          2024                      | not a time like the others
          638501544000000000        | too many digits
          2024-03-31 02:30:00       | does not exist in Europe/Berlin
          2024-10-27 02:30:00       | add its offset, +02:00 or +01:00
          """)
  void aTimeThatIsMalformedOrNotOneInstantIsRejected(String cell, String reason) {
    assertThat(times(cell, T0)).containsExactly(T0);
    assertThat(onlyReason()).contains(reason);
  }

  @Test
  void theColumnDecidesTheEpochUnitEvenForItsFirstRow() {
    assertThat(times("-30000", "1714557600000")).containsExactly("1969-12-31T23:59:30Z", T0);
    assertThat(times("-30", "1714557600")).containsExactly("1969-12-31T23:59:30Z", T0);
  }

  @Test
  void aRowInTheOtherUnitIsRejected() {
    assertThat(times("1714557600", "1714557600000", "1714557660")).containsExactly(T0, T1);
    assertThat(onlyReason()).contains("column of seconds");
    assertThat(times("1714557600000", "1714557600", "1714557660000")).containsExactly(T0, T1);
    assertThat(onlyReason()).contains("column of milliseconds");
    assertThat(times("1714557600000000", "0", "1714557660000000")).containsExactly(T0, T1);
    assertThat(onlyReason()).contains("column of microseconds");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1714557600           | 1714557600000   | seconds or milliseconds
          50000000000          | 50000000001     | seconds or milliseconds
          20240501             | 20240502        | 'yyyyMMdd'
          2024050110           | 2024050111      | 'yyyyMMddHH'
          20240501100000       | 20240501100100  | 'yyyyMMddHHmmss'
          31052024             | 01062024        | 'ddMMyyyy'
          240501               | 240502          | 'yyMMdd'
          45413.41667          | 45414           | spreadsheet
          01/05/2024 10:00     | 02/05/2024 9:00 | 'd/M/yyyy' for the day first or 'M/d/yyyy'
          5-1-2024 7:53:30 AM  | 5-2-2024        | 'M-d-yyyy' for the month
          5.1.2024 7:53:30 AM  | 5.2.2024        | 'M.d.yyyy' for the month
          13/05/2024           | 05/14/2024      | on line 2 has the day first
          13/05/24             | 14/05/24        | 'd/M/yy' for the day first or 'yy/M/d'
          """)
  void aColumnWithTwoMeaningsIsRefused(String first, String second, String message) {
    assertThat(refusal(() -> times(first, second))).startsWith("in.csv, line ").contains(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          M/d/yyyy h:mm:ss a   | 5/1/2024 12:00:00 pm    | 2024-05-01T10:00:00Z
          d MMMM uuuu HH:mm    | 1 May 2024 12:00        | 2024-05-01T10:00:00Z
          dd.MM.yy HH:mm XXX   | 01.05.24 11:00 +01:00   | 2024-05-01T10:00:00Z
          yyyy-MM-dd HH:mm VV  | 2024-05-01 19:00 Asia/Tokyo | 2024-05-01T10:00:00Z
          d/M/yyyy             | 01/05/2024 12:00 PM     | 2024-05-01T10:00:00Z
          yyyyMMddHH           | 2024050112              | 2024-05-01T10:00:00Z
          yyyyMMdd             | 20240501                | 2024-04-30T22:00:00Z
          """)
  void aFormatDecidesTheSpelling(String pattern, String cell, String expected) {
    useFormat(pattern);
    assertThat(times(cell)).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dd/MM/yyyy       | 30/02/2024       | FEBRUARY 30
          dd/MM/yyyy       | 2024-05-01       | the field's `format`
          dd/MM/yy         | 01/05/2024       | `format`
          dd/MM/yyyy HH:mm | 01/05/2024 10:00 PM | `format`
          dd/MM/yyyy hh:mm | 01/05/2024 10:00 | use HH
          dd/mm/YYYY       | 01/05/2024       | use yyyy
          dd/MM/yyyy HH:mm | 27/10/2024 02:30 | occurs twice
          """)
  void aFormatIsStrict(String pattern, String cell, String reason) {
    useFormat(pattern);
    assertThat(times(cell)).isEmpty();
    assertThat(onlyReason()).contains(reason);
  }

  @Test
  void aTimeInTwoColumnsNeedsBoth() {
    time = time.withColumn(FileColumn.named(List.of("Date", "Time")));
    assertThat(read("meter,date,time,kw\na,2024-05-01,12:00,1\na,2024-05-01,,1\n"))
        .containsExactly("a|" + T0 + "|1.000");
    assertThat(onlyReason()).contains("columns is empty");
  }
}
