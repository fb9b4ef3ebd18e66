"""From audio to numbers for each frame: MFCCs, phonetic cues and spectra."""
