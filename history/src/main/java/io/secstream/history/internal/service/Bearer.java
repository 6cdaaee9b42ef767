package io.secstream.history.internal.service;

import com.google.protobuf.ByteString;
import io.secstream.protocol.internal.history.HistoryRoute.Standing;

/**
 * Who has shown a valid pass.
 *
 * @param signer the SubjectPublicKeyInfo that signed it
 */
public record Bearer(String app, Standing standing, ByteString signer) {}
