package io.secstream.compiler.internal;

/**
 * What a plan depends on beside its app.
 *
 * @param partitions of each stream's topic, and so of its cloud stage
 * @param trustedPartitions of the topic of partial results, and so of the trusted stage
 * @param plaintext whether encryption is off, which leaves the rest of the plan as it is
 * @param maxTermsPerSum how many readings a query's encrypted sum has room for
 */
public record CompileOptions(
    int partitions, int trustedPartitions, boolean plaintext, long maxTermsPerSum) {
  public CompileOptions {
    if (partitions < 1 || trustedPartitions < 1) {
      throw new IllegalArgumentException("each tier needs at least one partition");
    }
    if (maxTermsPerSum < 1) {
      throw new IllegalArgumentException("a sum needs room for at least one term");
    }
  }

  public static CompileOptions defaults() {
    return new CompileOptions(2, 1, false, 1L << 32);
  }

  public CompileOptions withPartitions(int partitions) {
    return new CompileOptions(partitions, trustedPartitions, plaintext, maxTermsPerSum);
  }

  public CompileOptions withTrustedPartitions(int trustedPartitions) {
    return new CompileOptions(partitions, trustedPartitions, plaintext, maxTermsPerSum);
  }

  public CompileOptions withPlaintext(boolean plaintext) {
    return new CompileOptions(partitions, trustedPartitions, plaintext, maxTermsPerSum);
  }

  public CompileOptions withMaxTermsPerSum(long maxTermsPerSum) {
    return new CompileOptions(partitions, trustedPartitions, plaintext, maxTermsPerSum);
  }
}
