package io.secstream.compiler.internal;

import io.secstream.protocol.internal.plan.Scheme;
import java.util.UUID;

/**
 * What a plan depends on beside its app.
 *
 * @param partitions of each stream's topic, and so of its cloud stage
 * @param trustedPartitions of the topic of partial results, and so of the trusted stage
 * @param plaintext whether encryption is off, which leaves the rest of the plan as it is
 * @param maxTermsPerSum how many readings a query's encrypted sum has room for
 * @param additive the scheme under which the cloud adds secret fields
 * @param salt a secret that keeps the cloud from guessing the literals in a contract from its id
 * @param inheritance what an upgraded app keeps of its earlier versions
 */
public record CompileOptions(
    int partitions,
    int trustedPartitions,
    boolean plaintext,
    long maxTermsPerSum,
    Scheme additive,
    String salt,
    Inheritance inheritance) {

  public CompileOptions {
    if (!additive.isAdditive()) {
      throw new IllegalArgumentException(additive.label() + " cannot add");
    }
    if (partitions < 1 || trustedPartitions < 1) {
      throw new IllegalArgumentException("each tier needs at least one partition");
    }
    if (maxTermsPerSum < 1) {
      throw new IllegalArgumentException("a sum needs room for at least one term");
    }
  }

  public static CompileOptions defaults() {
    return new CompileOptions(
        2, 1, false, 1L << 32, Scheme.PAILLIER, UUID.randomUUID().toString(), Inheritance.NONE);
  }

  /** For a plan that must come out the same again. */
  public CompileOptions withSalt(String salt) {
    return new CompileOptions(
        partitions, trustedPartitions, plaintext, maxTermsPerSum, additive, salt, inheritance);
  }

  public CompileOptions withAdditive(Scheme additive) {
    return new CompileOptions(
        partitions, trustedPartitions, plaintext, maxTermsPerSum, additive, salt, inheritance);
  }

  public CompileOptions withPartitions(int partitions) {
    return new CompileOptions(
        partitions, trustedPartitions, plaintext, maxTermsPerSum, additive, salt, inheritance);
  }

  public CompileOptions withTrustedPartitions(int trustedPartitions) {
    return new CompileOptions(
        partitions, trustedPartitions, plaintext, maxTermsPerSum, additive, salt, inheritance);
  }

  public CompileOptions withPlaintext(boolean plaintext) {
    return new CompileOptions(
        partitions, trustedPartitions, plaintext, maxTermsPerSum, additive, salt, inheritance);
  }

  public CompileOptions withMaxTermsPerSum(long maxTermsPerSum) {
    return new CompileOptions(
        partitions, trustedPartitions, plaintext, maxTermsPerSum, additive, salt, inheritance);
  }

  public CompileOptions with(Inheritance inheritance) {
    return new CompileOptions(
        partitions, trustedPartitions, plaintext, maxTermsPerSum, additive, salt, inheritance);
  }
}
