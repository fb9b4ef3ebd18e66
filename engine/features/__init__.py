"""From audio to numbers: MFCCs, cues and spectra for each frame, and measures for each token."""
