package io.secstream.cli.internal.chart;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Gathers any number of points, in order of time, into a few hundred. Of each stretch it keeps the
 * least and the greatest, so no peak is lost.
 */
final class ThinnedSeries {
  private static final int MOST_STRETCHES = 300;

  private record Stretch(Chart.Point least, Chart.Point greatest) {
    Stretch with(Stretch next) {
      return new Stretch(
          next.least.value().compareTo(least.value()) < 0 ? next.least : least,
          next.greatest.value().compareTo(greatest.value()) >= 0 ? next.greatest : greatest);
    }
  }

  private List<Stretch> stretches = new ArrayList<>();
  private long pointsInStretch = 1;
  private long points;
  private long lastMillis;
  private boolean repeatsATime;

  void add(Chart.Point point) {
    repeatsATime |= points > 0 && point.timeMillis() == lastMillis;
    lastMillis = point.timeMillis();
    if (points == MOST_STRETCHES * pointsInStretch) {
      halve();
    }
    Stretch alone = new Stretch(point, point);
    if (points++ % pointsInStretch == 0) {
      stretches.add(alone);
    } else {
      int last = stretches.size() - 1;
      stretches.set(last, stretches.get(last).with(alone));
    }
  }

  Chart.Series toSeries(String label, int colour) {
    return new Chart.Series(
        label,
        colour,
        stretches.stream()
            .flatMap(stretch -> Stream.of(stretch.least(), stretch.greatest()).distinct())
            .sorted(Comparator.comparingLong(Chart.Point::timeMillis))
            .toList(),
        !repeatsATime);
  }

  private void halve() {
    List<Stretch> wider = new ArrayList<>();
    for (int i = 0; i < stretches.size(); i += 2) {
      wider.add(stretches.get(i).with(stretches.get(i + 1)));
    }
    stretches = wider;
    pointsInStretch *= 2;
  }
}
