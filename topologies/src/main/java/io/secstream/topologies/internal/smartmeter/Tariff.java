package io.secstream.topologies.internal.smartmeter;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Prices of a kilowatt-hour by the hour of the day, in UTC. The night starts at midnight.
 *
 * @param dayFrom the first hour of the day price
 * @param eveningFrom the first hour of the evening price
 */
record Tariff(BigDecimal night, int dayFrom, BigDecimal day, int eveningFrom, BigDecimal evening) {
  static final Tariff PUBLIC = parse("the public tariff", "0.12,7,0.18,17,0.30");

  /** A reading is the load of one minute. */
  static final int READINGS_PER_HOUR = 60;

  /** Reads the five values in their order. An error names the source, and never the text. */
  static Tariff parse(String source, String text) {
    Matcher parts =
        Pattern.compile(
                "P,H,P,H,P"
                    .replace("P", "(\\d{1,3}(?:\\.\\d{1,4})?)")
                    .replace("H", "(1?\\d|2[0-4])"))
            .matcher(text.replace(" ", ""));
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > Integer.parseInt(parts.group(4))) {
      throw new IllegalArgumentException(
          source
              + " must be the night's price, the day's first hour and price, and the evening's, as in"
              + " 0.12,7,0.18,17,0.30; prices are below 1000 with up to 4 decimals, and hours in order");
    }
    return new Tariff(
        new BigDecimal(parts.group(1)),
        Integer.parseInt(parts.group(2)),
        new BigDecimal(parts.group(3)),
        Integer.parseInt(parts.group(4)),
        new BigDecimal(parts.group(5)));
  }

  List<BigDecimal> prices() {
    return List.of(night, day, evening);
  }

  String priceInSql(String hour) {
    return String.format(
        Locale.ROOT,
        "CASE WHEN %1$s < %2$d THEN %3$s WHEN %1$s < %4$d THEN %5$s ELSE %6$s END",
        hour,
        dayFrom,
        night,
        eveningFrom,
        day,
        evening);
  }
}
