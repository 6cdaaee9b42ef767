package io.secstream.testkit.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.secstream.device.internal.Outgoing;
import io.secstream.protocol.internal.value.Value;
import io.secstream.testkit.internal.PlanDriver;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Sends an app's data as a fleet would: out of order, late but within the corrections period,
 * sometimes twice, and with rotations and new editions of tables in between.
 */
record Playback(Dice dice, GeneratedApp app, PlanDriver driver) {
  private record Event(long atMillis, Runnable action) {}

  void run() {
    List<Event> events = new ArrayList<>();
    for (Sheets.Table table : app.tables()) {
      for (Sheets.Edition edition : table.editions()) {
        long from = edition.fromMillis();
        Instant since = from == Sheets.EVER ? null : Instant.ofEpochMilli(from);
        events.add(
            new Event(
                from, () -> driver.publishTable(table.schema().name(), edition.rows(), since)));
      }
    }
    for (Sheets.Readings stream : app.streams()) {
      long corrections = stream.schema().corrections().toMillis();
      for (Map<String, Value> reading : stream.rows()) {
        long delay = dice.percent(35) ? dice.below(corrections + 1) : 0;
        long arrival = Sheets.startOf(reading) + delay;
        events.add(new Event(arrival, () -> send(stream.schema().name(), reading, arrival)));
      }
    }
    events.sort(Comparator.comparingLong(Event::atMillis));
    int rotation = dice.percent(50) ? dice.between(0, events.size() - 1) : -1;
    for (int i = 0; i < events.size(); i++) {
      if (i == rotation) {
        driver.rotate(dice.between(0, app.groups() - 1));
      }
      events.get(i).action().run();
    }
    driver.end();
  }

  private void send(String stream, Map<String, Value> reading, long nowMillis) {
    if (dice.percent(40)) {
      driver.watermark(Instant.ofEpochMilli(nowMillis));
    }
    Outgoing record = driver.encrypt(stream, reading);
    for (int copies = dice.percent(5) ? 2 : 1; copies > 0; copies--) {
      driver.send(record);
    }
    if (dice.percent(20)) {
      // Asking runs the stages, so that open windows are given and later revised.
      assertThat(driver.tally().getLate()).as("late readings").isZero();
    }
  }
}
