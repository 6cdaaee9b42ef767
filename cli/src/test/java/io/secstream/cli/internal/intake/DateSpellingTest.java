package io.secstream.cli.internal.intake;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DateSpellingTest extends IntakeFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "13/05/2024 15:00",
        "5/13/2024 3:00:00 PM",
        "5/13/2024, 3:00:00\u202FPM",
        "5/13/24 3 p.m.",
        "13-05-2024 15.00.00",
        "13. 5. 2024 15:00",
        "2024/5/13 3:00pm",
        "2024.05.13 15:00",
        "20240513 1500",
        "13 May 2024 15:00",
        "13-MAY-24 03.00.00.000000 PM",
        "13MAY2024:15:00:00",
        "13/May/2024:16:00:00 +0100",
        "2024-May-13 15:00",
        "Monday, May 13th, 2024 at 3:00 PM",
        "Mon, 13 May 2024 15:00:00 GMT",
        "Mon May 13 15:00:00 2024",
        "Mon May 13 15:00:00 UTC 2024",
        "Mon May 13 2024 17:00:00 GMT+0200 (Central European Summer Time)",
        "2024-05-13 17:00:00 +0200 CEST",
        "2024-05-13 17:00 UTC+2",
        "2024-05-13T17:00[Europe/Berlin]"
      })
  void aCommonSpellingNeedsNoFormat(String cell) {
    assertThat(times(cell)).containsExactly("2024-05-13T15:00:00Z");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "d/M/yyyy",
        "M/d/yyyy",
        "dd/MM/yy",
        "MM/dd/yy",
        "yy/MM/dd",
        "dd.MM.yy",
        "MMM d, yyyy"
      })
  void everyDayOfTwoYearsIsReadAsItWasWritten(String pattern) {
    List<LocalDate> days = LocalDate.of(2023, 1, 1).datesUntil(LocalDate.of(2025, 1, 1)).toList();
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.US);
    String[] cells = days.stream().map(format::format).toArray(String[]::new);
    if (pattern.startsWith("yy")) {
      assertThat(refusal(() -> times(cells))).contains("'yy/M/d' for the year first");
    } else {
      assertThat(times(cells)).isEqualTo(days.stream().map(day -> day + "T00:00:00Z").toList());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          01/05/2024     | 13/05/2024     | 2024-05-01
          01/05/2024     | 05/13/2024     | 2024-01-05
          01.05.2024     | 02.05.2024     | 2024-05-01
          01.05.2024     | 05.13.2024     | 2024-01-05
          05/05/2024     | 06/06/2024     | 2024-05-05
          Wed 01/05/2024 | Thu 02/05/2024 | 2024-05-01
          1/5/24         | 13/5/24        | 2024-05-01
          12/31/99       | 01/01/00       | 1999-12-31
          """)
  void theWholeColumnDecidesTheOrderEvenForItsFirstRow(String first, String second, String day) {
    assertThat(times(first, second)).hasSize(2).startsWith(day + "T00:00:00Z");
  }

  @Test
  void twelveIsTheFirstHourOfEachHalfOfTheDay() {
    assertThat(times("5/13/2024 12:30 AM", "5/13/2024 12:30 PM"))
        .containsExactly("2024-05-13T00:30:00Z", "2024-05-13T12:30:00Z");
  }

  @Test
  void aTimeThatLostItsPmIsRejectedUnlessTheColumnHasBothClocks() {
    assertThat(times("5/13/2024 1:00 PM", "5/13/2024 2:00 PM", "5/13/2024 3:00")).hasSize(2);
    assertThat(onlyReason()).contains("lacks the AM or PM");
    String marked = "5/13/2024 1:00 PM";
    assertThat(times(marked, marked, marked, "5/12/2024 3:00", "5/12/2024 15:00")).hasSize(5);
  }

  @Test
  void oneDateInTheOtherOrderIsRejected() {
    assertThat(times("13/05/2024", "05/14/2024", "15/05/2024", "16/05/2024")).hasSize(3);
    assertThat(onlyReason()).contains("with the day first");
  }

  @Test
  void aDamagedCellOrOneOfAnotherStyleDecidesNothing() {
    for (String other : List.of("13/05/2024 1", "31/02/2024", "13.05.2024", "13/05/24")) {
      assertThat(refusal(() -> times("01/05/2024", "02/05/2024", other)))
          .startsWith("in.csv, line 2: ts: '01/05/2024' may start with the day or the month");
    }
  }

  @Test
  void theNameOfTheAppsZoneTellsTheHoursApartThatItsClocksPassTwice() {
    zone = ZoneId.of("Europe/Berlin");
    assertThat(times("2024-10-27 02:30 CEST", "2024-10-27 02:30 CET"))
        .containsExactly("2024-10-27T00:30:00Z", "2024-10-27T01:30:00Z");
  }
}
