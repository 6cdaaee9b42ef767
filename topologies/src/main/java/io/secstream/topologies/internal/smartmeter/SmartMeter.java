package io.secstream.topologies.internal.smartmeter;

import io.secstream.api.Grouping;
import io.secstream.api.SecTopology;
import io.secstream.schema.Field;
import io.secstream.schema.Sensitivity;
import io.secstream.schema.StreamSchema;
import io.secstream.topologies.internal.ReferenceApp;
import java.time.Duration;
import java.util.List;

/**
 * Electricity meters that report their load once a minute, to a cloud that cannot read it. All
 * queries and vertices share one ciphertext of each reading.
 */
public final class SmartMeter implements ReferenceApp {
  private static final String TARIFF_VARIABLE = "SMART_METER_TARIFF";

  private static final StreamSchema READINGS =
      StreamSchema.builder("readings")
          .device(Field.string("meter").withSensitivity(Sensitivity.LOW))
          .time(Field.timestamp("ts"))
          .field(Field.decimal("kw", 3).withRange(0, 1000))
          // The cloud knows the hour and the public tariff, so this tells it nothing new.
          .field(
              Field.decimal("price", 2)
                  .withRange(0, 1)
                  .withSensitivity(Sensitivity.NONE)
                  .withFormula(Tariff.PUBLIC.priceInSql("HOUR(ts)")))
          .lateness(Duration.ofMinutes(5))
          .build();

  /** The cloud gets the jar, so the secret tariff comes from the owner's environment. */
  @Override
  public SecTopology topology() {
    String secret = System.getenv(TARIFF_VARIABLE);
    return secret == null ? withPublicTariff() : topology(Tariff.parse(TARIFF_VARIABLE, secret));
  }

  /** The app with the public tariff standing in for the secret one. */
  public static SecTopology withPublicTariff() {
    return topology(Tariff.PUBLIC);
  }

  static SecTopology topology(Tariff secret) {
    return SecTopology.builder("smart-meter").stream(READINGS)
        .query(
            "q1_readings",
            """
            SELECT window_start, COUNT(*) AS n
            FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '60' SECOND))
            GROUP BY window_start, window_end
            """)
        .query(
            "q2_consumption",
            """
            SELECT window_start, SUM(kw) AS total
            FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '60' SECOND))
            GROUP BY window_start, window_end
            """)
        .query(
            "q3_peaks",
            """
            WITH slices AS (
              SELECT window_start AS slice_start, SUM(kw) AS total
              FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '10' SECOND))
              GROUP BY window_start, window_end)
            SELECT window_start, slice_start, total
            FROM TABLE(TUMBLE(TABLE slices, DESCRIPTOR(slice_start), INTERVAL '60' SECOND))
            ORDER BY total DESC NULLS LAST, slice_start
            """)
        .query(
            "q4_top_consumers",
            """
            SELECT FLOOR(ts TO MONTH) AS month, meter, SUM(kw) AS total
            FROM readings
            GROUP BY month, meter
            ORDER BY total DESC NULLS LAST, meter
            """)
        .query(
            "q5_series",
            """
            SELECT window_start, SUM(kw) AS total
            FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(ts), INTERVAL '10' SECOND))
            GROUP BY window_start, window_end
            """)
        .query(
            "q6_billing",
            """
            WITH by_price AS (
              SELECT FLOOR(ts TO MONTH) AS month, meter, price, SUM(kw) AS kw_minutes
              FROM readings
              GROUP BY month, meter, price)
            SELECT month, meter, SUM(kw_minutes * price) / 60 AS bill
            FROM by_price
            GROUP BY month, meter
            """)
        .vertex("public_bills", PublicBill.class, Grouping.fields("readings", "meter"))
        .vertex("use_by_hour", UseByHour.class, Grouping.fields("readings", "meter"))
        .vertex(
            "secret_bills",
            SecretBill.class,
            SecretBill.withTariff(Grouping.fields("use_by_hour", "month", "meter"), secret))
        .build();
  }

  @Override
  public List<String> generateFile(long seed) {
    return MeterReading.toFile(MeterReading.generate(seed, 30, 120));
  }
}
