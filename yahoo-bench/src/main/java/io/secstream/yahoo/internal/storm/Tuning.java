package io.secstream.yahoo.internal.storm;

/** What the baseline is tuned for. Handing tuples over in batches trades one for the other. */
public enum Tuning {
  /** While the spout waits for Kafka it hands over no batch, so it must not wait long. */
  RATE(300, 1),
  LATENCY(1, 50);

  final int tuplesPerHandover;
  final int pollMillis;

  Tuning(int tuplesPerHandover, int pollMillis) {
    this.tuplesPerHandover = tuplesPerHandover;
    this.pollMillis = pollMillis;
  }
}
