package io.secstream.yahoo.internal.storm;

/** What the baseline is tuned for. Batches and sleeps trade one for the other. */
public enum Tuning {
  /** While the spout waits for Kafka it hands over no batch, so it must not wait long. */
  RATE(300, 2, 1),
  LATENCY(1, 100, 50);

  final int tuplesPerHandover;
  final int shortWaits;
  final int pollMillis;

  Tuning(int tuplesPerHandover, int shortWaits, int pollMillis) {
    this.tuplesPerHandover = tuplesPerHandover;
    this.shortWaits = shortWaits;
    this.pollMillis = pollMillis;
  }
}
