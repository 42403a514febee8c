"""FHIR R4: a form as a Questionnaire, a response or a patient's record as answers, and a reply as a RiskAssessment.

`request` is the way in. It unpacks the body (`bundle`, `versions`), reads the `response`, checks whom the record is
about (`patient`, `subjects`), and completes the `answers` from the `record`. `assessment` is the way out.

Resources are typed dictionaries, which Pydantic fills several times faster than models. Each declares only the
elements that are read or written.
"""
