package io.secstream.cli.internal.intake;

/**
 * A row that gave no reading.
 *
 * @param line the physical line on which the row starts, counted from 1
 * @param row the row's original text
 */
public record Rejection(String file, long line, String reason, String row) {}
