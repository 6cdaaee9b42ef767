package io.secstream.protocol.internal.plan;

/** A Kafka topic. Its partition count is fixed when it is created. */
public record Topic(String name, int partitions) {
  public Topic {
    if (partitions < 1) {
      throw new IllegalArgumentException("topic " + name + " needs at least one partition");
    }
  }

  /** The topic that devices publish a stream to. */
  public static Topic stream(String app, String stream, int partitions) {
    return of(app, "stream." + stream, partitions);
  }

  /** The topic on which the cloud hands its work to the trusted tier. */
  public static Topic partials(String app, int partitions) {
    return of(app, "partials", partitions);
  }

  /** The topic on which the cloud hands a vertex's rows over for re-encryption. */
  public static Topic reencryption(String app, String vertex) {
    return of(app, "reencrypt." + vertex, 1);
  }

  /** The topic of finished results, sealed for the trusted tier. */
  public static Topic results(String app) {
    return of(app, "results", 1);
  }

  /** The topic of all editions of the app's tables, encrypted. */
  public static Topic tables(String app) {
    return of(app, "tables", 1);
  }

  /** The topic on which the cloud stages hand the history service the readings that are kept. */
  public static Topic history(String app) {
    return of(app, "history", 1);
  }

  /** What the names of all of an app's topics start with. */
  public static String prefix(String app) {
    return "secstream." + app + ".";
  }

  static Topic of(String app, String purpose, int partitions) {
    return new Topic(prefix(app) + purpose, partitions);
  }
}
